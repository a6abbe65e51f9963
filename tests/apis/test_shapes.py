from support.cases import case, function_and_method, table

test_reshaping = table(
    case("torch.Tensor.view", "floats(2, 3).view(3, -1)"),
    case(
        "torch.Tensor.view",
        "floats(3, 2).view(np.int64(3), 2), floats(2, 3).view(-1, np.prod([2])), floats(6).view(array([3]), 2)",
    ),
    case("torch.Tensor.view", "floats(0, 3).view(3, 0), floats(2, 0).view(size=(-1, 4))"),
    case("torch.Tensor.view", "floats(2, grad=False).view(dtype=torch.int32)"),
    case("torch.Tensor.view", "x = ints(2, 3); x.view(-1)[4] = 50; x"),
    case("torch.Tensor.view", "floats(2, 3).view(4)", expect_error=True),
    case("torch.Tensor.view_as", "floats(2, 3).view_as(ints(6))"),
    *function_and_method("reshape", "floats(2, 3).T", "(np.int64(2), -1)"),
    case(
        "torch.Tensor.reshape", "floats(0, 3).reshape(3, 0), floats(1).reshape(()), floats(6).reshape(np.int64(2), 3)"
    ),
    case("torch.Tensor.reshape_as", "floats(2, 3).reshape_as(ints(3, 2))"),
    *function_and_method("flatten", "floats(2, 3, 4)", "np.int64(0), 1"),
    *function_and_method("ravel", "floats(2, 3).T"),
    *function_and_method("unflatten", "floats(2, 6)", "-1, (2, -1)"),
    *function_and_method("squeeze", "floats(1, 2, 1)", "(0, 1)"),
    case("torch.Tensor.squeeze", "floats(1, 1, 2, 1).squeeze(0, 1), floats(1, 2).squeeze()", plain=".squeeze"),
    case("torch.Tensor.squeeze_", "x, y = floats(1, 2, 1), ints(1, 2); x.squeeze_(0); y.squeeze_(); x, y"),
    *function_and_method("unsqueeze", "floats(2, 3)", "-2"),
    case("torch.Tensor.unsqueeze_", "x = floats(2); x.unsqueeze_(1); x"),
    case("torch.Tensor.sum_to_size", "floats(2, 3, 4).sum_to_size(3, 1)"),
)

test_reordering = table(
    *function_and_method("permute", "floats(2, 3, 4)", "(2, 0, -2)"),
    case("torch.Tensor.permute", "floats(2, 3).permute(np.int64(1), 0)"),
    *function_and_method("transpose", "floats(2, 3, 4)", "0, -1"),
    case("torch.transpose", "torch.transpose(floats(), 0, -1), torch.transpose(floats(2, 3), np.int64(0), 1)"),
    *function_and_method("swapaxes", "floats(2, 3, 4)", "0, 1"),
    case("torch.Tensor.swapdims", "floats(2, 3, 4).swapdims(1, 2)"),
    case("torch.Tensor.transpose_", "x = floats(2, 3, 4); x.transpose_(0, 1); x", plain=".transpose_"),
    case("torch.Tensor.swapdims_", "x = ints(2, 3); x.swapdims_(0, 1); x"),
    case("torch.Tensor.swapaxes_", "x = ints(2, 3); x.swapaxes_(0, 1); x"),
    *function_and_method("t", "floats(2, 3)"),
    case("torch.Tensor.t_", "x = floats(2, 3); x.t_(); x"),
    case("torch.Tensor.T", "floats(2, 3).T, floats(2).T"),
    case("torch.Tensor.mT", "floats(2, 3, 4).mT"),
    *function_and_method("movedim", "floats(2, 3, 4)", "(0, -1), (1, 0)"),
    case("torch.Tensor.moveaxis", "floats(2, 3, 4).moveaxis(0, -1)"),
    *function_and_method("flip", "floats(2, 3)", "[-1]"),
    case("torch.Tensor.flip", "floats(2, 3).flip(0, 1)", plain=".flip"),
    case("torch.flip", "torch.flip(ints(2, 3, dtype='uint8'), (0,))"),
    *function_and_method("fliplr", "floats(2, 3)"),
    *function_and_method("flipud", "floats(2, 3)"),
    *function_and_method("roll", "floats(3, 4)", "(1, -2), (0, 1)", skip_forms=["defaults omitted"]),
    case("torch.roll", "torch.roll(floats(3, 4), 2)"),
    *function_and_method("rot90", "floats(2, 3, 4)", "-1, (2, 1)"),
)

test_repeating = table(
    case("torch.Tensor.expand", "floats(1, 3).expand(2, np.int64(2), -1), ints(1, dtype='uint8').expand(size=[2])"),
    case("torch.Tensor.expand_as", "floats(1, 3).expand_as(ints(2, 3))"),
    *function_and_method("broadcast_to", "floats(3)", "(2, 3)"),
    case("torch.Tensor.repeat", "floats(2).repeat(2, np.int64(3)), bools(2).repeat([2]), floats(2).repeat(0)"),
    *function_and_method("tile", "floats(2, 3)", "(2,)"),
    case("torch.Tensor.tile", "floats(2, 3).tile(2, 3)"),
    *function_and_method("repeat_interleave", "floats(2, 3)", "array([2, 0, 1]), -1, output_size=3"),
    case("torch.repeat_interleave", "torch.repeat_interleave(array([2, 0, 1]))"),
    case(
        "torch.Tensor.repeat_interleave", "floats(2, 3).repeat_interleave(array([2])), bools(2).repeat_interleave(2, 0)"
    ),
)

test_windows = table(
    *function_and_method("narrow", "floats(3, 4)", "1, -3, 2"),
    case("torch.Tensor.narrow", "x = ints(3, 4); x.narrow(1, array(1), np.int64(2)).zero_(); x"),
    case("torch.narrow", "torch.narrow(floats(2, 4, 4).unfold(1, 2, 2), 0, 0, 1)", plain="paddle.narrow"),
    case(
        "torch.Tensor.squeeze_",
        "x = floats(5, 1, 2, 5, 2)[..., 1].transpose(0, 3) * 1\ny = x.permute(3, 1, 2, 0)\ny.squeeze_(1)\ny",
    ),
    case("torch.narrow", "torch.narrow(floats(3), 0, 2, 2)", expect_error=True),
    *function_and_method("narrow_copy", "floats(3, 4, grad=False)", "0, 1, 2"),
    *function_and_method("select", "floats(3, 4)", "-1, -2"),
    case("torch.Tensor.unfold", "floats(2, 7, 2).unfold(1, 3, 2)", plain=".unfold"),
    case("torch.Tensor.unfold", "floats(2, 7).unfold(-1, 2, 3), ints(5).unfold(0, 3, 1)"),
    *function_and_method("as_strided", "floats(3, 3)", "(2, 3), (1, 2), 1", plain="paddle.as_strided"),
    case("torch.as_strided", "torch.as_strided(floats(4, 3)[1:, 1:], (2, 2), (1, 3))"),
    case("torch.as_strided", "torch.as_strided(ints(4), (3,), (2,))", expect_error=True),
    case("torch.Tensor.as_strided_", "x = ints(6); x.as_strided_((2, 2), (1, 2), 1); x"),
)
