from support.cases import case, table

SCALE = """
def scale(x: torch.Tensor, factor: float = 3.0, *, shift: float = 0.0) -> torch.Tensor:
    return x.detach() * factor + shift
"""
DEFINED = SCALE + 'op = torch.library.custom_op("own::scale", scale, mutates_args=())\n'
GRADIENT = """
def keep(ctx, inputs, keyword_only_inputs, output):
    ctx.factor = inputs[1] + keyword_only_inputs["shift"]
def backward(ctx, gradient):
    return gradient * ctx.factor, None
"""
ON_META = 'list(op(torch.ones(2, device="meta")).shape)'

test_api = table(
    case("torch.library.custom_op", DEFINED + "op(torch.ones(2)), torch.ops.own.scale(torch.ones(2), 2.0, shift=1.0)"),
    case(
        "torch.library.custom_op",
        """
        @torch.library.custom_op("own::fill", mutates_args=["x"], device_types="cpu")
        def fill(x: torch.Tensor) -> None:
            x.fill_(2)
        x = torch.ones(2)
        torch.ops.own.fill.default(x), x
        """,
    ),
    case(
        "torch.library.register_autograd",
        DEFINED + GRADIENT + 'torch.library.register_autograd("own::scale", backward, setup_context=keep)\n'
        "op(floats(2), shift=1.0)",
    ),
    case(
        "torch.library.register_fake",
        DEFINED + 'torch.library.register_fake("own::scale", lambda x, *a, **k: x.new_empty(5))\n' + ON_META,
    ),
    case(
        "torch.library.register_kernel",
        DEFINED + 'torch.library.register_kernel(op, "cpu", lambda x, *a, **k: x - 7)\nop(torch.ones(2))',
    ),
    case("torch.library.custom_op", DEFINED + "torch.ops.aten.relu(floats(2))", expect_mark="T101"),
)
