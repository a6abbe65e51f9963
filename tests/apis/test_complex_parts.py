from support.cases import case, table
from support.families import family

Z = "floats(2, 3, dtype='complex64')"
PAIR = "torch.complex(floats(3), floats(3))"

test_api = table(
    *family("angle", Z),
    *(entry for name in ("conj", "conj_physical", "resolve_conj", "resolve_neg") for entry in family(name, Z)),
    *family("is_conj", Z),
    *family("is_neg", Z),
    case("torch.angle", "torch.angle(array([-1, 0, 2])), torch.conj(bools(2))"),
    case("torch.real", f"torch.real({Z})"),
    case("torch.real", "torch.real(floats(3))"),
    case("torch.imag", f"torch.imag({Z})"),
    case("torch.Tensor.real", f"{PAIR}.real, [{Z}][0].real, [floats(2)][0].real, [2j][0].real"),
    case("torch.Tensor.imag", f"{PAIR}.imag, [{Z}][0].imag, [np.array([2j])][0].imag"),
    case("torch.view_as_real", f"torch.view_as_real({Z})"),
    case("torch.view_as_complex", "torch.view_as_complex(floats(3, 2)).abs()"),
    case("torch.complex", "torch.complex(floats(2, 3), floats(3)).abs()"),
    case("torch.polar", "torch.view_as_real(torch.polar(floats(2, 3, low=0), floats(3)))"),
    *(case(f"torch.{name}", f"torch.{name}") for name in ("pi", "e", "inf", "nan")),
)
