from support.cases import case, table

TYPES = ["Float", "Double", "Half", "BFloat16", "Long", "Int", "Short", "Char", "Byte", "Bool"]

test_tensor_class = table(
    case("torch.Tensor", "isinstance(floats(2), torch.Tensor), isinstance([], torch.Tensor)"),
    case("torch.Tensor", "torch.Tensor(2, 3).fill_(1), torch.Tensor(2).zero_(), torch.Tensor()"),
    case("torch.Tensor", "torch.Tensor(np.ones(2)), torch.Tensor(ints(2, 3).shape).zero_()", plain="paddle.Tensor"),
    case("torch.Tensor", "torch.Tensor([[1, 2]]), torch.Tensor(floats(2)), torch.Tensor(np.int64(2)).zero_()"),
    case(
        "torch.Tensor",
        "kinds = [torch.Tensor]; x = ints(1); isinstance(x, kinds[0]), type(x) in kinds, type(x) is torch.Tensor",
    ),
    case("torch.Tensor", "Tensor = torch.Tensor; type(ints(1)) is Tensor, type(1) is not Tensor"),
    case("torch.Tensor", "kind = torch.Tensor; kind.split(floats(4), 1), getattr(kind, 'numel')(ints(2))"),
    case(
        "torch.Tensor",
        """
        class Tagged(torch.Tensor):
            def __new__(cls, data, tag):
                return super().__new__(cls, data)
            def __init__(self, data, tag):
                self.tag = tag
        x = Tagged([1, 2], "a")
        x.tag, x * 2, isinstance(x, Tagged), isinstance(floats(1), Tagged), isinstance(x, torch.Tensor)
        """,
    ),
    case(
        "torch.Tensor.as_subclass",
        "class Own(torch.Tensor): pass\nx = floats(2).as_subclass(Own)\nx * 2, type(x).__name__",
    ),
    case(
        "torch.Tensor._make_subclass",
        "class Own(torch.Tensor): pass\nx = torch.Tensor._make_subclass(Own, floats(2), True)\nx * 2, type(x).__name__",
        forms=False,
    ),
    case("torch.is_tensor", "torch.is_tensor(np.ones(1)), torch.is_tensor(ints(1))"),
    case(
        "torch.Size",
        "size = torch.Size([2, 3]); size, size.numel(), size[1:] + (4,), isinstance(ints(1).shape, torch.Size)",
    ),
)

test_old_types = table(
    *(
        case(
            f"torch.{name}Tensor",
            f"""
            kind = torch.{name}Tensor
            made = [torch.{name}Tensor([1, 0]), torch.{name}Tensor(2, 1).zero_()]
            made += [kind(np.ones(2)), kind(), ints(2).type(kind)]
            made, [isinstance(x, torch.{name}Tensor) for x in (made[0], floats(1), 1)], made[0].type()
            """,
            forms=name == "Float",
        )
        for name in TYPES
    ),
    case(
        "torch.LongTensor", "torch.LongTensor(range(3)), torch.LongTensor([ints(), ints(1)]), torch.LongTensor([1.7])"
    ),
    case("torch.FloatTensor", "torch.FloatTensor(1.5)", expect_error=True),
    case("torch.set_default_tensor_type", "torch.set_default_tensor_type('torch.DoubleTensor'); torch.ones(1)"),
    case("torch.typename", "[torch.typename(value) for value in (ints(1), 1, len, np.ndarray)]"),
)

test_gpu_types = table(
    *(
        case(
            f"torch.cuda.{name}Tensor",
            f"""
            kind = torch.cuda.{name}Tensor if torch.cuda.is_available() else torch.{name}Tensor
            x = kind([1, 0])
            x, isinstance(x, torch.cuda.{name}Tensor), torch.cuda.{name}Tensor.dtype, torch.cuda.{name}Tensor.is_cuda
            """,
        )
        for name in TYPES
    )
)
