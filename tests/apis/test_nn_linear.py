from support.cases import case, table

test_api = table(
    case("torch.nn.Linear", "seeded(nn.Linear(3, 3, False))(floats(2, 3))"),
    case(
        "torch.nn.functional.linear",
        "F.linear(floats(2, 3), floats(3, 3), floats(3))",
        plain="paddle.nn.functional.linear",
    ),
)
