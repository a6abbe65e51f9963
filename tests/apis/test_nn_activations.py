from support.cases import case, table

test_api = table(
    case("torch.nn.Tanh", "nn.Tanh()(floats(2, 3))"),
    case("torch.nn.Softmax", "nn.Softmax(1)(floats(2, 3))"),
)
