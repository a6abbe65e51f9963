from support.cases import case, table

test_api = table(
    case("torch.cat", "torch.cat([floats(2, 3), floats(2, 1)], 1)"),
)
