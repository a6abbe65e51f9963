from support.cases import case, table

test_api = table(
    case("torch.tensor", "torch.tensor([0.1, 2], dtype=torch.float64, requires_grad=True)"),
    case("torch.Tensor", "isinstance(floats(2), torch.Tensor)"),
)
