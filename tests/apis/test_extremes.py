from support.cases import case, table

test_api = table(
    case("torch.max", "torch.max(floats(3, 4))"),
    case("torch.max", "torch.max(floats(3, 4), 1, True)", plain="paddle.max"),
    case("torch.max", "torch.max(floats(3, 4), ints(4))"),
    case("torch.min", "torch.min(floats(3, 4), dim=-2)", plain="paddle.min"),
    case("torch.Tensor.max", "floats(3, 4).max()"),
    case("torch.Tensor.max", "floats(3, 4).max(1)", plain=".max"),
    case("torch.Tensor.min", "floats(3, 4).min(floats(4))"),
)
