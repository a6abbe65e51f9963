from support.cases import case, table
from support.families import EVERY, NUMBERS, family, on_dtypes

FLOATS = "atan2 copysign fmax fmin hypot logaddexp logaddexp2 maximum minimum"
EDGES = "array([[0.0], [1.0], [-2.0], [np.inf], [-np.inf], [np.nan]]), array([0.0, 1.0, np.inf, -np.inf, np.nan])"

test_api = table(
    *(entry for name in FLOATS.split() for entry in family(name, "floats(2, 3)", "floats(3)")),
    *family("gcd", "ints(2, 3, high=30)", "ints(3, high=30)"),
    *family("lcm", "ints(2, 3, high=30)", "ints(3, high=30)"),
    *family("heaviside", "array([-1.0, 0.0, 2.0])", "array([0.5])"),
    *family("ldexp", "floats(2, 3)", "ints(3)"),
    *family("nextafter", "floats(3)", "floats(3)", rtol=0, atol=0),
    *family("xlogy", "floats(2, 3)", "floats(3, low=0.2)"),
    *family("igamma", "floats(2, 3, low=0.5, grad=False)", "floats(3, low=0.1)"),
    *family("igammac", "floats(2, 3, low=0.5, grad=False)", "floats(3, low=0.1)"),
    *family("lerp", "floats(2, 3)", "floats(3), 0.3"),
    case("torch.lerp", "torch.lerp(floats(2, 3), floats(3), floats(2, 1))", plain="paddle.lerp"),
    case("torch.maximum", "torch.maximum(leaf([1.0, 2.0]), leaf([1.0, 3.0]))"),
    case("torch.maximum", "torch.maximum(floats(3), ints(3))"),
    case("torch.atan2", "torch.atan2(leaf([0.0, 1.0]), leaf([0.0, 0.0]))", plain="paddle.atan2"),
    case("torch.copysign", "torch.copysign(ints(3), -1)", plain="paddle.copysign"),
    case("torch.hypot", "torch.hypot(array([3e30, np.inf]), array([4e30, 1.0]))", plain="paddle.hypot"),
    case("torch.logaddexp", f"torch.logaddexp({EDGES})", plain="paddle.logaddexp"),
    case("torch.xlogy", f"torch.xlogy({EDGES})"),
    case("torch.xlogy", "torch.xlogy(2, floats(3, low=1))"),
    case("torch.igamma", "torch.igamma(array([[0.0], [1.0], [-2.0], [np.inf]]), array([0.0, 1.0, -1.0, np.inf]))"),
)

test_clamp = table(
    *family("clamp", "floats(2, 3)", "-0.5, 1"),
    *family("clamp_min", "floats(2, 3)", "0"),
    *family("clamp_max", "floats(2, 3)", "0.5"),
    case("torch.clamp", "torch.clamp(floats(4, 3), floats(3, high=0), floats(4, 1, low=0))"),
    case("torch.clamp", "torch.clamp(floats(6), max=leaf(0.5))", plain="paddle.clip"),
    case("torch.clamp", "torch.clamp(leaf([0.0, 1.0, 2.0]), 0, 1), torch.clamp(array([np.nan]), array(0.0))"),
    case("torch.clamp", "torch.clamp(floats(6), 1, -1)"),
    case("torch.clamp", "torch.clamp(ints(6), min=2.5)"),
    case("torch.Tensor.clamp", "ints(2, 3).clamp(min=array([2, 5, 8]))", plain=".clamp"),
    case("torch.Tensor.clamp_", "floats(2, 3).clamp_(min=floats(3))", plain=".clamp_"),
    case("torch.Tensor.clamp_", "array([np.inf, -1.0]).clamp_(min=0)"),
    case("torch.Tensor.clip", "[np.arange(4)][0].clip(1, array(2).numpy()), floats(2).clip(0)", forms=False),
)

test_where = table(
    case("torch.where", "torch.where(bools(2, 3), floats(3), floats(2, 1))"),
    case("torch.where", "torch.where(bools(3), floats(3), 0)", forms=False),
    case("torch.where", "torch.where(bools(3), 1.5, ints(3))", skip_forms=["out=", "out= resized"]),
    case("torch.where", "torch.where(bools(3), 1, 0), torch.where(bools(3), 1.0, 0)", forms=False),
    case("torch.where", "torch.where(ints(4, high=2, dtype='uint8'), floats(4), ints(4))"),
    case("torch.where", "torch.where(bools(2, 3))"),
    case("torch.where", "torch.where(array(True))"),
    case("torch.Tensor.where", "floats(3).where(bools(3), floats(3))"),
    case("torch.Tensor.where", "bools(20).where(bools(20), bools(20))", plain=".where"),
)

test_dtypes = table(
    *(on_dtypes(f"torch.{name}", f"torch.{name}(x, y)", EVERY) for name in ("maximum", "fmin", "atan2", "copysign")),
    on_dtypes("torch.where", "torch.where(x > 1, x, y)", EVERY),
    on_dtypes("torch.clamp", "(torch.clamp(x, 1, 3), x.clamp(max=2), x.clamp(y))", NUMBERS),
)
