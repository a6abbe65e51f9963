from support.cases import case, function_and_method, table
from support.matrices import parts

REAL, COMPLEX = "floats(3, 4, 5)", "floats(3, 4, 5, dtype='complex64')"
INPUTS = {"fft": COMPLEX, "ifft": REAL, "rfft": REAL, "irfft": COMPLEX, "hfft": COMPLEX, "ihfft": REAL}
ARGUMENTS = {"": "7, 1, 'ortho'", "2": "(2, 6), (2, 0), 'forward'", "n": "(5, 2, 3), (1, 2, 0), 'ortho'"}


def fft(name, arguments, **options):
    return case(f"torch.fft.{name}", parts(f"torch.fft.{name}({arguments})"), **options)


test_transforms = table(
    *(fft(kind + rank, f"{x}, {rest}") for kind, x in INPUTS.items() for rank, rest in ARGUMENTS.items()),
    *(fft(f"{kind}n", f"{x}, (3, -1), norm=None", forms=False) for kind, x in INPUTS.items()),
    fft("fftn", "bools(2, 3), dim=1", forms=False),
    fft("rfft", "ints(6), np.int64(4)", forms=False),
    fft("rfft", COMPLEX, expect_error=True),
    fft("fftshift", f"{REAL}, (0, -1)"),
    fft("ifftshift", f"{COMPLEX}, 2"),
    fft("ifftshift", "ints(3, 5, dtype='uint8')"),
    fft("fftfreq", "5, 0.1, dtype=torch.float64"),
    case("torch.fft.fftfreq", "f = torch.fft.fftfreq(4, requires_grad=True)\nf, f.is_leaf", plain="paddle.fft.fftfreq"),
    fft("rfftfreq", "5, requires_grad=True", forms=False),
    fft("rfftfreq", "6, 0.1, dtype=torch.float64"),
)

SPECTRUM, WINDOW = "floats(2, 5, 6, dtype='complex64')", "floats(6, low=0.5)"
test_short_time = table(
    *function_and_method("stft", "floats(2, 20)", f"8, 3, 6, {WINDOW}, True, 'circular', True, False, False"),
    case("torch.stft", "torch.stft(floats(20), 8, return_complex=False)", forms=False, plain="paddle.signal.stft"),
    case("torch.stft", parts("torch.stft(floats(20, dtype='complex64'), 8)"), forms=False),
    case(
        "torch.stft",
        parts(f"torch.stft(floats(21), 8, 3, 6, {WINDOW}, False, return_complex=True, align_to_window=True)"),
        forms=False,
    ),
    case("torch.stft", "torch.stft(floats(4), 8, center=False, return_complex=True)", expect_error=True),
    *function_and_method("istft", SPECTRUM, f"8, 3, 6, {WINDOW}, True, True, True, 12"),
    case("torch.istft", f"torch.istft({SPECTRUM}, 8, length=20)", forms=False, plain="paddle.signal.istft"),
    case("torch.istft", parts(f"torch.istft({SPECTRUM}, 5, 2, return_complex=True)"), forms=False),
    case("torch.istft", f"torch.istft({SPECTRUM}, 8, 4, window=torch.hann_window(8), center=False)", expect_error=True),
)

OPTIONS = {"exponential": "center=2.0, tau=3.0, ", "gaussian": "std=1.5, ", "general_cosine": "a=[0.5, 0.3, 0.1], "}
OPTIONS |= {"general_hamming": "alpha=0.7, ", "kaiser": "beta=4.0, "}
OPTIONS |= dict.fromkeys(("bartlett", "blackman", "cosine", "hamming", "hann", "nuttall"), "")
OLDER = {"bartlett": "", "blackman": "", "hamming": ", 0.6, 0.3", "hann": "", "kaiser": ", 5.0"}
test_windows = table(
    *(
        case(
            f"torch.signal.windows.{name}",
            f"[torch.signal.windows.{name}(n, {options}sym=False, dtype=torch.float64) for n in (0, 1, 6, 7)]",
        )
        for name, options in OPTIONS.items()
    ),
    *(
        case(f"torch.{name}_window", f"[torch.{name}_window(n, False{rest}, requires_grad=True) for n in (1, 6, 7)]")
        for name, rest in OLDER.items()
    ),
    case(
        "torch.hann_window",
        "torch.set_default_dtype(torch.float64)\ntorch.hann_window(0), torch.hann_window(4)",
        plain="paddle.hann_window",
    ),
)
