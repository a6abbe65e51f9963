from support.cases import case, table
from support.families import EVERY, family, on_dtypes

test_api = table(
    *family("cumsum", "floats(2, 3)", "1"),
    *family("cumprod", "leaf([[2.0, 0.0, 3.0], [1.5, 2.0, -1.0]]).clone()", "1"),
    *family("logcumsumexp", "floats(2, 3)", "1"),
    *family("diff", "floats(2, 4)", "2, 1, floats(2, 1), floats(2, 2)"),
    case("torch.cumsum", "torch.cumsum(bools(2, 3), 1, dtype=torch.float32)"),
    case(
        "torch.logcumsumexp",
        "torch.logcumsumexp(array([[-np.inf, -np.inf, 1.0], [1.0, np.nan, 2.0], [1.0, np.inf, 0.0]]), 1)",
        plain="paddle.logcumsumexp",
    ),
    case("torch.diff", "torch.diff(floats(3), 0), torch.diff(floats(3), 5)", grad=False, plain="paddle.diff"),
    case("torch.trapezoid", "torch.trapezoid(floats(4, 3), floats(4), dim=0)"),
    case("torch.trapezoid", "torch.trapezoid(ints(2, 3), dx=-0.5)", plain="paddle.trapezoid"),
    case("torch.cumulative_trapezoid", "torch.cumulative_trapezoid(floats(2, 4), floats(2, 4))"),
    case("torch.gradient", "torch.gradient(floats(3, 4), spacing=0.5)"),
    case("torch.gradient", "torch.gradient(floats(2, 4), spacing=[array([0.0, 1, 3, 3.5])], dim=[1], edge_order=2)"),
    on_dtypes("torch.cumsum", "(torch.cumsum(x, 1), x.cumsum(0), x.diff())", EVERY),
)
