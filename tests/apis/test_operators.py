"""Python's operators on tensors."""

from support.cases import case, table
from support.families import EVERY

# What each expression gives, or that it raises, for every pair of dtypes and both ranks.
PAIRS = """
def attempt(x, y):
    try:
        return {expression}
    except (RuntimeError, TypeError):
        return "raises"

left = [array([3, 1, 2], dtype) for dtype in {left!r}.split()]
right = [array([1, 2, 1], dtype) for dtype in {right!r}.split()]
[[attempt(x, y) for x in left] for y in right + {numbers}]
"""
NUMBERS = "[2, 1.5, np.float64(1.5), array(2), array(1.5)]"
NOT_BOOL = EVERY.removeprefix("bool ") + " float32"
INTEGERS = "uint8 int8 int16 int32 int64"


def pairs(expression, left=f"{EVERY} float32", right=f"{EVERY} float32", numbers=NUMBERS):
    return case(expression, PAIRS.format(expression=expression, left=left, right=right, numbers=numbers), grad=False)


test_promotion = table(
    *(pairs(f"x {symbol} y, y {symbol} x") for symbol in ("+", "*", "<", "<=", "==", "!=")),
    *(pairs(f"x {symbol} y, y {symbol} x", NOT_BOOL, NOT_BOOL) for symbol in ("-", "%", "**")),
    pairs("x / y, y / x", right=NOT_BOOL),
    pairs("x // y, y // x", NOT_BOOL, NOT_BOOL, "[2, 1.5]"),
    *(pairs(f"x {symbol} y, y {symbol} x", f"bool {INTEGERS}", f"bool {INTEGERS}", "[True]") for symbol in "&|^"),
    pairs("x & y, x | y, x ^ y", f"bool {INTEGERS}", "", "[3]"),
    pairs("x * y, y - x, x < y", NOT_BOOL, "", "[np.int64(2), np.int32(2)]"),
    pairs("x << y, x >> y", INTEGERS, INTEGERS, "[2]"),
    case("unary", f"[(-x, +x, abs(x)) for x in (array([3, 1], dtype) for dtype in {NOT_BOOL!r}.split())]"),
)

test_behaviour = table(
    case("gradient through promotion", "floats(3) * ints(3) + bools(3) / floats(3, low=1) - ints(3) ** floats(3)"),
    case("bool subtraction", "bools(3) - bools(3)", expect_error=True),
    case("not a number", "floats(3) + None", expect_error=True),
    case("arrays", "floats(3, grad=False) * np.arange(3), ints(3) + np.ones(3)"),
    case("in", "x = array([[1, 2], [3, 4]])\n3 in x, 2.5 in x, array(4) in x, array([9, 2]) in x, 1 in x[0]"),
    case("conversions", "x = array([3])\nfloat(x), int(x), complex(x), list(range(x)), '%f %d' % (x, x), 'abcd'[x]"),
    case("negative power", "array([1, -1, 2]) ** array([-1, -3, -2]), 2 ** array([-1, 3])"),
    case("negative power of a number", "ints(3) ** -1", expect_error=True),
    case("smallest integer", "x = array([-(2**63), 7])\nx // -1, x % -1, x // array([-1, 2]), -(2**63) % array([-1])"),
    case("division by zero", "ints(3) // 0", expect_error=True),
)

test_augmented_assignment = table(
    *(
        case(f"{symbol}=", f"def change(x):\n    x {symbol}= {value}\nx = {sample}\nchange(x)\nx")
        for symbols, sample, value in (
            ("+ - * / % **", "floats(3, low=0.5)", "floats(3, low=0.5, grad=False)"),
            ("// & | ^ << >>", "ints(3)", "2"),
        )
        for symbol in symbols.split()
    ),
    case("view", "x = floats(2, 3, grad=False)\nrow = x[0]\nrow += ints(3)\nx"),
    case("keeps its dtype", "x = floats(3)\nx += floats(3, dtype='float64')\nx"),
    case("cannot narrow", "x = ints(3)\nx += 0.5", expect_error=True, grad=False),
    case("cannot grow", "x = floats(3)\nx += floats(2, 3)", expect_error=True, grad=False),
)
