from support.cases import case, table
from support.families import EVERY, SMALL, family, on_dtypes

ORDERS = ("eq", "ne", "lt", "le", "gt", "ge")
TESTS = ("isnan", "isinf", "isfinite", "isreal", "isneginf", "isposinf", "signbit", "logical_not")
LOGICAL = ("logical_and", "logical_or", "logical_xor")
BITWISE = ("bitwise_and", "bitwise_or", "bitwise_xor")
SPECIAL = "array([0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan])"

test_api = table(
    *(entry for name in ORDERS for entry in family(name, "ints(2, 4, high=3)", "ints(4, high=3)")),
    *(entry for name in TESTS for entry in family(name, SPECIAL)),
    *(entry for name in LOGICAL for entry in family(name, "bools(2, 4)", "ints(4, high=2)")),
    *(entry for name in BITWISE for entry in family(name, "ints(2, 4)", "ints(4)")),
    *family("bitwise_not", "ints(4)"),
    *family("bitwise_left_shift", "ints(4, low=-9)", "ints(4, high=4)"),
    *family("bitwise_right_shift", "ints(4, low=-9)", "ints(4, high=4)"),
    *family("equal", "array([1.0, 2.0])", "array([1.0, 2.0])", plain="paddle.equal"),
    *family("allclose", "array([[1.0, 2.0]])", "array([1.01, 2.0]), 0.1, 0.0, True", plain="paddle.allclose"),
    *family("isclose", SPECIAL, "array([[np.inf], [1.05], [np.nan]]), 0.1, 0.0, True", plain="paddle.isclose"),
    case("torch.equal", "torch.equal(ints(2), ints(3)), torch.equal(array([np.nan]), array([np.nan]))"),
    case("torch.equal", "torch.equal(array([1e-20]), array([0.0]))"),
    case("torch.isin", "torch.isin(ints(2, 4), ints(5), invert=True)"),
    case("torch.isin", f"torch.isin({SPECIAL}, array([np.nan, 1.0, np.inf, -np.inf]))"),
    case("torch.isin", "torch.isin(3, array([3, 4])), torch.isin(ints(5), 3.0)", forms=False),
    case("torch.eq", "torch.eq(array([2, 3]), 2.5)", plain="paddle.equal"),
    *(case(f"torch.Tensor.{name}", f"floats(4).{name}(0), ints(4).{name}(floats(4))", forms=False) for name in ORDERS),
    case("torch.Tensor.gt", "ints(4).gt(2.5)"),
    case("torch.bitwise_and", "torch.bitwise_and(ints(4), 3), torch.bitwise_and(bools(4), ints(4))", forms=False),
)

test_dtypes = table(
    *(on_dtypes(f"torch.{name}", f"(torch.{name}(x, y), x.{name}(1))", EVERY) for name in ORDERS),
    *(on_dtypes(f"torch.{name}", f"(torch.{name}(x), x.{name}())", EVERY) for name in TESTS),
    *(on_dtypes(f"torch.{name}", f"torch.{name}(x, y)", EVERY) for name in (*LOGICAL, "isclose")),
    *(on_dtypes(f"torch.{name}", f"torch.{name}(x, y)", SMALL) for name in BITWISE),
)
