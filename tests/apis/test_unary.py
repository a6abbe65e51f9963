from support.cases import case, table
from support.families import EVERY, HALVES, NUMBERS, family, on_dtypes

ANYWHERE = "asinh atan cos cosh deg2rad erf erfc exp exp2 expm1 i0 rad2deg sigmoid sin sinc sinh tan tanh"
POSITIVE = "digamma lgamma log log10 log1p log2 reciprocal rsqrt sqrt"
WITHIN_ONE = "acos asin atanh erfinv"
EXACT = "abs ceil floor neg round sgn sign square trunc"
SPECIAL = "array([0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan])"

test_api = table(
    *(
        entry
        for name in f"{ANYWHERE} {EXACT} frac".split()
        for entry in family(name, f"floats(2, 3, grad={name != 'sgn'})")
    ),
    *(entry for name in POSITIVE.split() for entry in family(name, "floats(2, 3, low=0.2)")),
    *(entry for name in WITHIN_ONE.split() for entry in family(name, "floats(2, 3, low=-0.9, high=0.9)")),
    *family("acosh", "floats(3, low=1.1)"),
    *family("positive", "floats(3)"),
    *family("frexp", "array([0.0, 1.0, -0.75, 1e30, 1e-40, 8.0, 7.9999995])", plain="paddle.frexp"),
    *family("logit", "floats(8, low=-0.2, high=1.2)", "0.1", grad=False),
    *family("mvlgamma", "floats(3, low=2.0, high=5.0)", "3"),
    *family("nan_to_num", "leaf([1.0, np.inf, -np.inf, np.nan]).clone()", "1.5, 2.5, -3.5"),
    case("torch.round", "torch.round(floats(5) * 10, decimals=1)"),
    case("torch.round", "torch.round(array([0.5, 1.5, 2.5, -0.5]))"),
    case("torch.polygamma", "torch.polygamma(2, floats(3, low=0.5))"),
    case("torch.Tensor.polygamma", "floats(3, low=0.5).polygamma(1)"),
    case("torch.Tensor.polygamma_", "floats(3, low=0.5).polygamma_(1)"),
    case("torch.sinc", f"torch.sinc({SPECIAL})", plain="paddle.sinc"),
    case("torch.logit", "torch.logit(leaf([0.0, 0.3, 1.0, 1.5]))"),
    case("torch.erfinv", f"torch.erfinv({SPECIAL})", plain="paddle.erfinv"),
    case("torch.erfc", "torch.erfc(leaf([-3.0, 2.9, 3.1, 6.0, 20.0], 'float64')).log()"),
    case("torch.deg2rad", "torch.deg2rad(ints(3, dtype='uint8'))", plain="paddle.deg2rad"),
    case("torch.nan_to_num", f"torch.nan_to_num({SPECIAL})"),
    case("torch.Tensor.exp_", "(floats(3) / floats(3, low=1)).exp_()", plain=".exp_"),
    case("torch.Tensor.exp_", "ints(3).exp_()", expect_error=True),
    case("torch.Tensor.exp_", "leaf([1.0]).exp_()", expect_error=True),
    case("torch.sgn", "torch.sgn(floats(3, dtype='complex64', grad=False))"),
    case("torch.abs", "torch.abs(floats(3, dtype='complex64'))"),
)

test_dtypes = table(
    *(on_dtypes(f"torch.{name}", f"(torch.{name}(y), y.{name}())", EVERY) for name in f"{ANYWHERE} {POSITIVE}".split()),
    *(on_dtypes(f"torch.{name}", f"(torch.{name}(x), x.{name}())", NUMBERS) for name in EXACT.split()),
    on_dtypes("torch.frac", "torch.frac(x / 4)", HALVES),
    on_dtypes("torch.nan_to_num", "torch.nan_to_num(x)", EVERY),
)
