from support.cases import case, table

FLAGS = ["cpu", "cuda", "meta", "mps", "xla", "xpu", "ipu", "mtia", "maia", "vulkan", "mkldnn", "nested", "quantized"]

test_casts = table(
    case("torch.Tensor.to", "floats(2).to(torch.float64, True)"),
    case("torch.Tensor.to", "floats(2).to('cpu', torch.float64, non_blocking=True)"),
    case("torch.Tensor.to", "floats(2).to(floats(1, dtype='float64'))"),
    case(
        "torch.Tensor.to",
        "x = floats(2); x.to(x.device) is x, x.to() is x, x.to(float), x.to(device=x.device)",
        forms=False,
    ),
    case("torch.Tensor.to", "floats(2).to(torch.float32, copy=True)", plain=".to"),
    *(
        case(f"torch.Tensor.{name}", f"ints(2).{name}(), floats(2).{name}(memory_format=torch.preserve_format)")
        for name in ["float", "double", "half", "bfloat16", "cpu", "clone", "contiguous"]
    ),
    *(case(f"torch.Tensor.{name}", f"floats(2, grad=False).{name}()") for name in ("cfloat", "cdouble")),
    case("torch.Tensor.type", "floats(2).type(torch.float64)"),
    case(
        "torch.Tensor.type",
        "x = floats(2); [x.type(kind) for kind in ('torch.LongTensor', torch.Tensor, ints(1).type())]",
    ),
    case("torch.Tensor.type_as", "ints(2).type_as(floats(1))"),
    case("torch.clone", "torch.clone(floats(2, 3).T, memory_format=torch.contiguous_format)"),
    case("torch.Tensor.numpy", "ints(2, 3).T.numpy(), floats(2).numpy(force=True)"),
    case("torch.Tensor.item", "floats(1, 1).item(), ints().item(), bools(1).item()"),
    case("torch.Tensor.tolist", "floats(2, 3).T.tolist(), ints().tolist(), floats(3).bfloat16().tolist()"),
    case("torch.Tensor.clone", "import copy; x = ints(2, 3)[:, 1]; y = copy.deepcopy(x); y.zero_(); x.clone(), y"),
)

test_new_contents = table(
    case("torch.Tensor.copy_", "floats(2, 3).copy_(floats(3, dtype='float64'))", plain=".copy_"),
    case("torch.Tensor.copy_", "x = ints(2, 3); x[:, 1].copy_(floats(2)); x"),
    case("torch.Tensor.copy_", "x = leaf([1.0, 2.0]); x.data.copy_(ints(2)); x"),
    case("torch.Tensor.copy_", "floats(2).copy_(floats(3))", expect_error=True),
    case("torch.Tensor.fill_", "floats(2).fill_(np.float32(2)), ints(2).fill_(2.5), floats(2).fill_(floats())"),
    case("torch.Tensor.zero_", "x = ints(2, 3); x[:, 1].zero_(); x"),
    case(
        "torch.Tensor.resize_", "ints(2, 3).resize_(3, 2), ints(2, 3).T.resize_(4), ints(2).clone().resize_((2, 2))[0]"
    ),
    case("torch.Tensor.resize_", "x = torch.FloatTensor(); x.resize_(2, 3).fill_(1); x"),
    case("torch.Tensor.resize_as_", "ints(2, 3).resize_as_(ints(2, 2))"),
    case("torch.Tensor.set_", "x, y = ints(2), ints(3); x.set_(y); y.zero_(); x, ints(2).set_()"),
    case("torch.Tensor.set_", "ints(2).set_(ints(8), 1, (2, 2), (3, 1))"),
    case("torch.Tensor.data", "x = leaf([1.0, 2.0]); x.data[0] = 5; y = x.data; x.data = ints(3).float(); x * 2, y"),
)

test_attributes = table(
    case("torch.Tensor.size", "ints(2, 3).size(), ints(2, 3).size(-1)"),
    *(
        case(f"torch.Tensor.{name}", f"ints(2, 3).{name}(), floats(0).{name}()")
        for name in ["dim", "ndimension", "element_size", "get_device", "nelement", "is_pinned"]
    ),
    *(case(f"torch.Tensor.{name}", f"ints(2, 3).{name}") for name in ["shape", "ndim", "itemsize", "nbytes", "device"]),
    *(case(f"torch.Tensor.is_{name}", f"ints(1).is_{name}") for name in FLAGS),
    case("torch.get_device", "torch.get_device(ints(1))"),
    case("torch.Tensor.numel", "ints(2, 3).numel()", plain=".numel"),
    case("torch.numel", "torch.numel(ints(2, 3))", plain="paddle.numel"),
    case("torch.Tensor.data_ptr", "x = ints(2, 3); x[1].data_ptr() - x.data_ptr()"),
    case("torch.Tensor.stride", "ints(2, 3).T.stride(), ints(2, 3).stride(-2)", plain=".stride"),
    case("torch.Tensor.storage_offset", "ints(2, 3)[1].storage_offset()"),
    case("torch.Tensor.dim_order", "ints(2, 3, 4).permute(2, 0, 1).dim_order()"),
    case("torch.Tensor.is_contiguous", "ints(2, 3).T.is_contiguous(), ints(1, 3).T.is_contiguous()"),
    case(
        "torch.Tensor.is_contiguous",
        "ints(2, 3, 4, 5).permute(0, 3, 1, 2).is_contiguous(memory_format=torch.channels_last)",
    ),
    case("torch.Tensor.is_set_to", "x = ints(2, 3); x.is_set_to(x.detach()), x.is_set_to(x.clone())"),
    case("torch.is_nonzero", "torch.is_nonzero(array([0.5]))"),
    case("torch.Tensor.is_nonzero", "array([0]).is_nonzero()"),
    case("torch.is_same_size", "torch.is_same_size(ints(2), floats(2))"),
    case("torch.Tensor.is_same_size", "ints(2).is_same_size(ints(2, 1))"),
)
