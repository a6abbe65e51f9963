from support.cases import case, table
from support.families import EVERY, NUMBERS, family, on_dtypes

SORTED = "array([-np.inf, 1.0, 3.0, 3.0, 7.0, np.inf])"
VALUES = "array([[3.0, -np.inf, 0.0], [np.inf, np.nan, 8.0]])"
# torch overlooks a positional `return_inverse` beside a keyword `return_counts`.
UNMIXED = {"skip_forms": ["mixed"]}

test_api = table(
    *family("sort", "floats(3, 4)", "0, True", plain="paddle.sort"),
    *family("argsort", "floats(3, 4)", "0, True", plain="paddle.argsort"),
    *family("msort", "floats(3, 4)"),
    *family("topk", "floats(3, 5)", "2, 1, False, True", plain="paddle.topk"),
    case("torch.sort", "torch.sort(ints(100, high=3), descending=True, stable=True)"),
    case("torch.sort", f"torch.sort({VALUES}), torch.sort({VALUES}, descending=True), torch.sort(floats())"),
    case("torch.argsort", "torch.argsort(ints(100, high=3), stable=True)"),
    case("torch.topk", f"torch.topk({VALUES}, 2), torch.topk(floats(3), 0), torch.topk(floats(3), array(2))"),
    case("torch.topk", "torch.topk(floats(3), 4)", expect_error=True),
    case("torch.searchsorted", f"torch.searchsorted({SORTED}, {VALUES}, right=True)", plain="paddle.searchsorted"),
    case("torch.searchsorted", f"torch.searchsorted({SORTED}, 3, out_int32=True, side='left')"),
    case("torch.searchsorted", "x = floats(2, 5)\ntorch.searchsorted(x, floats(2, 3), sorter=x.argsort())"),
    case("torch.bucketize", f"torch.bucketize({VALUES}, {SORTED}, out_int32=True)", plain="paddle.bucketize"),
    *family("unique", "ints(3, 4, high=5)", "True, True, True", plain="paddle.unique"),
    *family("unique_consecutive", "ints(3, 4, high=2)", "True, True", plain="paddle.unique_consecutive", **UNMIXED),
    case("torch.unique", "torch.unique(ints(2, 12, high=2), dim=1, return_inverse=True, return_counts=True)"),
    case("torch.unique", "torch.unique(array([1e-20, 2e-20, 1e-20]), return_counts=True)"),
    case("torch.unique", "torch.unique(ints(0), return_counts=True), torch.unique(floats(3))", grad=False),
    case("torch.unique_consecutive", "torch.unique_consecutive(ints(9, 2, high=2), True, True, 0)", **UNMIXED),
)

test_dtypes = table(
    on_dtypes("torch.sort", "(torch.sort(x), x.argsort(0), x.unique(), x.unique_consecutive())", EVERY),
    on_dtypes("torch.topk", "(torch.topk(x, 2), torch.searchsorted(y, x))", NUMBERS),
)
