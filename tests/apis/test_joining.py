from support.cases import case, function_and_method, table

test_joining = table(
    case("torch.cat", "torch.cat([floats(2, 3), floats(2, 1)], 1)"),
    case("torch.cat", "torch.cat((floats(2), ints(1), floats(1, dtype='float64')))"),
    case("torch.cat", "torch.cat([torch.tensor([]), ints(2, 2), ints(2, 1)], dim=1)"),
    case("torch.cat", "torch.cat([floats(2, 2), floats(1, 3)])", expect_error=True),
    case("torch.stack", "torch.stack([floats(2, 3), ints(2, 3)], -1)"),
    case("torch.hstack", "torch.hstack([floats(2), ints()]), torch.hstack([floats(2, 1), floats(2, 2)])"),
    case("torch.vstack", "torch.vstack([floats(2), ints(2, 2)])"),
    case("torch.dstack", "torch.dstack([floats(2), ints(1, 2), floats(1, 2, 3)])"),
    case("torch.column_stack", "torch.column_stack([floats(2), ints(2, 2)])"),
    *(
        case(
            f"torch.atleast_{rank}d",
            f"torch.atleast_{rank}d(floats(2)), torch.atleast_{rank}d([floats(), floats(2, 3)])",
        )
        for rank in (1, 2, 3)
    ),
    case("torch.block_diag", "torch.block_diag(floats(2, 3), ints(2), floats())"),
    case("torch.broadcast_tensors", "torch.broadcast_tensors(floats(2, 1), ints(3))"),
    case("torch.broadcast_shapes", "torch.broadcast_shapes((2, 1), 3, (1, 1, 1))"),
    case(
        "torch.meshgrid",
        "torch.meshgrid(floats(2), floats(3, grad=False), floats(), indexing='xy')",
        plain="paddle.meshgrid",
    ),
    case("torch.meshgrid", "torch.meshgrid([ints(2), ints(3)])"),
    case("torch.cartesian_prod", "torch.cartesian_prod(floats(2), floats(3))"),
    case("torch.combinations", "torch.combinations(floats(3), 2, True)"),
)

test_splitting = table(
    *function_and_method("split", "floats(2, 5)", "2, 1", plain="paddle.split"),
    case("torch.split", "a, b = torch.split(floats(2, 5), [2, 3], dim=-1); a, b"),
    case("torch.Tensor.split", "a, b = floats(5).split([np.int64(5), 0]); a, b"),
    case("torch.Tensor.split", "x = ints(4); x.split(2)[1].zero_(); x"),
    case("torch.Tensor.split", "floats(4).split([1, 2])", expect_error=True),
    *function_and_method("chunk", "floats(2, 5)", "3, 1"),
    case("torch.chunk", "a, b = torch.chunk(floats(2, 5), 2, dim=-1); a, b"),
    case("torch.Tensor.chunk", "a, b = floats(2, 4).chunk(2, dim=-1); a, b"),
    case("torch.Tensor.chunk", "x = ints(4); a, b = x.chunk(2); b.zero_(); x", plain=".chunk"),
    case("torch.Tensor.chunk", "x = leaf([1.0, 2.0])\nfor part in x.chunk(2):\n    part.data.fill_(3)\nx"),
    *function_and_method("unbind", "floats(2, 3)", "-1", plain="paddle.unbind"),
    case("torch.Tensor.unbind", "a, b = floats(3, 2).unbind(1); a, b"),
    *function_and_method("split_with_sizes", "floats(2, 5)", "[1, 4], 1"),
    *function_and_method("tensor_split", "floats(2, 5)", "3, 1"),
    case("torch.tensor_split", "torch.tensor_split(floats(5), array([1, 7]))"),
    *function_and_method("hsplit", "floats(2, 4)", "2"),
    *function_and_method("vsplit", "floats(4, 2)", "[1, 3]"),
    *function_and_method("dsplit", "floats(1, 2, 4)", "4"),
)
