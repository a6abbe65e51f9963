from support.cases import case, function_and_method, table
from support.families import EVERY, family, on_dtypes

test_diagonals = table(
    *function_and_method("diag", "floats(3)", "-1"),
    *function_and_method("diag", "floats(3, 4)", "1"),
    case("torch.diag", "torch.diag(floats(1)), torch.diag(floats(3, 1)), torch.diag(floats(3, 4).t(), 5)"),
    *function_and_method("diagflat", "floats(2, 2)", "1"),
    *function_and_method("diagonal", "floats(2, 3, 4)", "-1, -1, 1"),
    case("torch.Tensor.diagonal", "x = ints(3, 3); x.diagonal().zero_(); x.diagonal(1).add_(10); x"),
    *function_and_method("diag_embed", "floats(2, 3)", "-1, 2, 0", plain="paddle.diag_embed"),
    on_dtypes("torch.diag", "(torch.diag(x), torch.diag(y), x.diagonal(), y.diagflat(), x.diag_embed())", EVERY),
    case("torch.Tensor.fill_diagonal_", "floats(7, 3).fill_diagonal_(0.5, True)", plain=".fill_diagonal_"),
    case("torch.Tensor.fill_diagonal_", "ints(2, 2, 2).fill_diagonal_(-1)"),
    case("torch.Tensor.fill_diagonal_", "x = ints(4, 4); x[1:, :3].fill_diagonal_(-1); x"),
)

test_triangles = table(
    *family("tril", "floats(2, 3, 4)", "-1"),
    *family("triu", "floats(4, 3)", "1"),
    case("torch.Tensor.triu_", "x = ints(3, 4); x.t().triu_(1); x[:, 1:].tril_(); x"),
    on_dtypes("torch.tril", "(torch.tril(x), x.triu(1), x.tril_())", EVERY),
)
