from support.cases import case, table

NO_VALUES = {"check_values": False}

test_data = table(
    case("torch.tensor", "torch.tensor([0.1, 2], dtype=torch.float64, requires_grad=True)"),
    case("torch.tensor", "torch.tensor([np.float64(0.1), 2])", plain="paddle.to_tensor"),
    case(
        "torch.tensor",
        """
        data = [[], 3, True, 1j, [1, 2.5], [True, 2], range(3), np.arange(2, dtype="int32"), [np.float32(1), 2]]
        data += [[floats(1), floats(1)], [[ints(), 2.5]], floats(2), [np.ones(2), np.ones(2)]]
        data += [[2**60 + 1], ints(2).shape]
        [torch.tensor(item, device="cpu") for item in data]
        """,
        forms=False,
    ),
    case("torch.tensor", "torch.tensor([2**60 + 1, True]), torch.tensor([]), torch.tensor(1.5, dtype=int)"),
    case("torch.tensor", "data = ['a']; torch.tensor(data)", expect_error=True),
    case("torch.as_tensor", "torch.as_tensor(floats(2), dtype=torch.float64, device='cpu')"),
    case("torch.as_tensor", "x = floats(2); torch.as_tensor(x) is x, torch.as_tensor([1])", plain="paddle.as_tensor"),
    case("torch.asarray", "torch.asarray(np.arange(3.0), dtype=torch.float32, copy=True, requires_grad=True)"),
    case("torch.from_numpy", "torch.from_numpy(np.arange(6.0).reshape(2, 3).T)"),
    case("torch.scalar_tensor", "torch.scalar_tensor(2), torch.scalar_tensor(2.5, dtype=torch.int32)"),
    case("torch.frombuffer", "torch.frombuffer(bytearray(range(8)), dtype=torch.int16, count=2, offset=2)"),
    case("torch.from_dlpack", "a = np.zeros(2); torch.from_dlpack(a).fill_(1), a"),
    case("torch.to_dlpack", "torch.from_dlpack(torch.to_dlpack(ints(3)))"),
    case("torch.Tensor.new_tensor", "floats(2).new_tensor([1, 2]), ints(2).new_tensor([1], dtype=torch.float64)"),
    case("torch.Tensor.new", "x = ints(2, 3); x.new(), x.new(x.size()).zero_(), x.new([1.5]), x.new(2, 1).fill_(3)"),
)

test_constants = table(
    case("torch.zeros", "torch.zeros(2, 3, dtype=torch.int32, device='cpu')"),
    case("torch.zeros", "torch.zeros(size=(2, 3), requires_grad=True)", skip_forms=["out=", "out= resized"]),
    case("torch.zeros", "torch.zeros(np.int64(2), np.int64(3)), torch.zeros(array(2), 3), torch.zeros(())"),
    case("torch.zeros", "x = ints(2); torch.zeros(x.shape, dtype=x.dtype, layout=x.layout, device=x.device)"),
    case("torch.ones", "torch.ones((2, 0)), torch.ones([np.int64(2), 1], dtype=torch.bool)"),
    case("torch.ones", "torch.ones(2, -1)", expect_error=True),
    case(
        "torch.empty",
        "torch.empty(2, 3), torch.empty_like(ints(1), memory_format=torch.contiguous_format)",
        **NO_VALUES,
    ),
    case("torch.empty_strided", "x = torch.empty_strided((2, 3), (1, 2)); x.shape, x.stride()"),
    case("torch.empty_permuted", "x = torch.empty_permuted((2, 3, 4), (2, 0, 1)); x.shape, x.stride()"),
    case("torch.zeros_like", "torch.zeros_like(floats(2), dtype=torch.uint8, memory_format=torch.preserve_format)"),
    case("torch.ones_like", "torch.ones_like(floats(2, 1), requires_grad=True)"),
    case("torch.empty_like", "torch.empty_like(ints(2, 1))", **NO_VALUES),
    case("torch.full", "torch.full((2,), 1)", plain="paddle.full"),
    case(
        "torch.full", "[torch.full([2], value) for value in (1, 2.5, True, 1j, array(3), np.float64(2))]", forms=False
    ),
    case("torch.full", "torch.full((2,), -1.0), torch.full((1,), 2, dtype=torch.float64)"),
    case("torch.full_like", "torch.full_like(ints(2), 2.7), torch.full_like(floats(2), array(3), device='cpu')"),
    case("torch.eye", "torch.eye(3), torch.eye(2, 3, dtype=torch.bool)"),
    case("torch.tril_indices", "torch.tril_indices(3, 4, -1, device='cpu')"),
    case("torch.triu_indices", "torch.triu_indices(0, 2), torch.triu_indices(3, 4, 1, dtype=torch.int32)"),
    case("torch.Tensor.new_zeros", "floats(2).new_zeros(np.int64(2), 3, dtype=torch.int64)"),
    case("torch.Tensor.new_ones", "ints(2).new_ones(size=(2, 3))"),
    case("torch.Tensor.new_empty", "ints(2).new_empty((2, 3))", **NO_VALUES),
    case("torch.Tensor.new_empty_strided", "ints(2).new_empty_strided((2, 3), (1, 2)).stride()"),
    case("torch.Tensor.new_full", "floats(2).new_full((2, 3), 7, requires_grad=True)"),
)

test_ranges = table(
    case(
        "torch.arange", "torch.arange(5), torch.arange(array(3)), torch.arange(2.5), torch.arange(3, dtype=torch.uint8)"
    ),
    case("torch.arange", "torch.arange(7, 0, -2, dtype=torch.float32, device='cpu')"),
    case("torch.arange", "torch.arange(1, 1.3, 0.1), torch.arange(0, 1, 0.001)", plain="paddle.arange"),
    case("torch.arange", "torch.arange(0, 3, out=torch.IntTensor())", forms=False),
    case("torch.arange", "torch.arange(0, 1, -0.5)", expect_error=True),
    case("torch.range", "torch.range(1, 4), torch.range(0, 1, 0.25, dtype=torch.float64)"),
    case("torch.linspace", "torch.linspace(-1, 1, 1), torch.linspace(array(0.5), 2, steps=np.int64(4), device='cpu')"),
    case("torch.linspace", "torch.linspace(0, 1j, 3, dtype=torch.cfloat), torch.linspace(0, 10, 4, dtype=torch.int64)"),
    case("torch.logspace", "torch.logspace(-1, 0.3, 4, 2, dtype=torch.float64)"),
)
