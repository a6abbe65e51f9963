from support.cases import case, table
from support.families import EVERY, family, on_dtypes

TIES = "leaf([[1.0, 3.0, 3.0], [2.0, 2.0, 2.0]])"
WITH_NAN = "array([[np.inf, np.nan, 3.0], [2.0, 1.0, 0.0]])"

test_api = table(
    case("torch.max", "torch.max(floats(3, 4))"),
    case("torch.max", "torch.max(floats(3, 4), 1, True)", plain="paddle.max"),
    case("torch.max", "torch.max(floats(3, 4), ints(4))"),
    case("torch.max", "torch.max(floats(3, 4), torch.exp(floats(4)))"),
    case("torch.max", f"torch.max({TIES}), torch.max({TIES}, 1), torch.max({WITH_NAN}, 1)"),
    case("torch.max", "torch.max(floats(), 0)"),
    case("torch.max", "torch.max(floats(2, 0), 1)", expect_error=True),
    case("torch.min", "torch.min(floats(3, 4), dim=-2)", plain="paddle.min"),
    case("torch.Tensor.max", "floats(3, 4).max()"),
    case("torch.Tensor.max", "floats(3, 4).max(1)", plain=".max"),
    case("torch.Tensor.min", "floats(3, 4).min(floats(4))"),
    case("torch.Tensor.min", "floats(3, 4).min(torch.exp(floats(4)))"),
    *family("amax", "floats(2, 3, 4)", "(0, 2), True"),
    *family("amin", TIES, "1"),
    *family("aminmax", "floats(3, 4, grad=False)", "dim=1, keepdim=True"),
    *family("argmax", "floats(3, 4)", "1, True"),
    *family("argmin", TIES, "-1"),
    case("torch.argmax", "torch.argmax(floats(), 0, True)", plain="paddle.argmax"),
    case("torch.argmax", "torch.argmax(floats(2, 3), keepdim=True)"),
    *family("cummax", TIES, "1", plain="paddle.cummax"),
    *family("cummin", WITH_NAN, "-1"),
)

test_dtypes = table(
    on_dtypes("torch.max", "(torch.max(x), x.min(), x.max(1), x.amax(0), x.cummax(1))", EVERY),
    on_dtypes("torch.argmax", "(torch.argmax(x), x.argmin(1))", EVERY.removeprefix("bool ")),
)
