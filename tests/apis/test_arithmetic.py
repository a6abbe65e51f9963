from support.cases import case, table
from support.families import EVERY, NUMBERS, family, on_dtypes

SIGNED = "array([7, -7, 7, -7, 6]), array([2, 2, -2, -2, -3])"
SMALLEST = "array([-(2**63), 5])"

test_api = table(
    *family("add", "floats(2, 3)", "floats(3), alpha=2"),
    *family("sub", "floats(2, 3)", "floats(3), alpha=0.5"),
    *family("mul", "floats(2, 3)", "floats(3)"),
    *family("div", "floats(2, 3)", "floats(3, low=0.5)"),
    *family("true_divide", "floats(2, 3)", "floats(3, low=0.5)"),
    *family("floor_divide", "floats(2, 3)", "floats(3, low=0.5)", grad=False),
    *family("remainder", "floats(2, 3)", "floats(3, low=0.5, grad=False)"),
    *family("fmod", "floats(2, 3)", "floats(3, low=0.5, grad=False)"),
    *family("pow", "floats(2, 3, low=0.5)", "floats(3)"),
    *family("float_power", "floats(2, 3, low=0.5, dtype='float64')", "floats(3)"),
    *family("addcmul", "floats(2, 3)", "floats(3), floats(2, 1), value=0.5"),
    *family("addcdiv", "floats(2, 3)", "floats(3), floats(2, 1, low=1), value=-2"),
    case("torch.rsub", "torch.rsub(floats(3), floats(3), alpha=2)"),
    case("torch.rsub", "torch.rsub(ints(3), 1.5)"),
    case("torch.fmod", "torch.fmod(floats(6) * 3, floats(6))"),
    case("torch.fmod", "torch.fmod(leaf([-1e-10, 0.0, 1e10]), -3.0)"),
    case("torch.div", "torch.div(bools(3), array([True] * 3))", plain="paddle.divide"),
    case("torch.div", "torch.div(floats(5) * 4, floats(5), rounding_mode='trunc')"),
    case("torch.div", f"[torch.div({SIGNED}, rounding_mode=mode) for mode in ('trunc', 'floor')]", forms=False),
    case("torch.div", "torch.div(ints(3), 2, rounding_mode='round')", expect_error=True),
    case("torch.fmod", f"torch.fmod({SIGNED}), torch.remainder({SIGNED})"),
    case("torch.floor_divide", "torch.floor_divide(ints(3, dtype='uint8'), 2)", plain="paddle.floor_divide"),
    case("torch.floor_divide", f"torch.floor_divide({SMALLEST}, -1)"),
    case("torch.floor_divide", "torch.floor_divide(ints(3), 0)", expect_error=True),
    case("torch.remainder", "torch.remainder(ints(4), 2.5)", plain="paddle.remainder"),
    case("torch.pow", "torch.pow(ints(4), 0.5)", plain="paddle.pow"),
    case("torch.pow", "torch.pow(10000, floats(4))"),
    case("torch.pow", "torch.pow(array([1, -1, -1, 2, 3]), array([-2, -2, -3, -1, 2]))"),
    case("torch.pow", "torch.pow(ints(3), -1)", expect_error=True),
    case("torch.Tensor.pow", "ints(4).pow(1.5)", plain=".pow"),
    case("torch.Tensor.pow", "floats(4).pow(2)"),
)

test_numbers = table(
    *(
        case(f"torch.{name}", f"torch.{name}(ints(3), 2.5), torch.{name}(2, floats(3, low=1))", forms=False)
        for name in ("add", "sub", "mul", "div", "true_divide")
    ),
    *(
        case(f"torch.Tensor.{name}", f"floats(3).{name}(2)")
        for name in ("add", "sub", "mul", "div", "add_", "sub_", "mul_", "div_", "pow_")
    ),
    case("torch.Tensor.add_", "ints(3).add_(0.5)", expect_error=True),
    case("torch.Tensor.add", "ints(3).add(ints(3), alpha=0.5)", expect_error=True),
    case("torch.Tensor.mul_", "x = floats(2, 3, grad=False)\nx.data.mul_(ints(3))\nx"),
    case("torch.Tensor.add_", "floats(3).add_(floats(3, dtype='float64'))"),
)

test_deprecated_overloads = table(
    case("torch.add", "torch.add(floats(3), 2, floats(3))", forms=False),
    case("torch.sub", "torch.sub(floats(3), 2, floats(3))", forms=False),
    case("torch.Tensor.add", "floats(3).add(0.1, floats(3))", forms=False),
    case("torch.Tensor.add_", "floats(3).mul_(0.9).add_(0.1, floats(3))", forms=False),
    case("torch.Tensor.sub_", "floats(3).sub_(0.1, floats(3))", forms=False),
    case("torch.addcmul", "torch.addcmul(floats(3), 2, floats(3), floats(3))", forms=False),
    case("torch.Tensor.addcmul_", "floats(3).addcmul_(0.1, floats(3), floats(3))", forms=False),
    case("torch.Tensor.addcdiv_", "floats(3).addcdiv_(-0.1, floats(3), floats(3, low=1))", forms=False),
)

test_dtypes = table(
    *(on_dtypes(f"torch.{name}", f"(torch.{name}(x, y), x.{name}(y))", EVERY) for name in ("add", "mul", "div")),
    *(
        on_dtypes(f"torch.{name}", f"(torch.{name}(x, y), x.{name}(2))", NUMBERS)
        for name in ("sub", "pow", "fmod", "remainder", "floor_divide")
    ),
)
