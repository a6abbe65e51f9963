import textwrap

from support.cases import case, table

CONTEXT = "torch.autograd.function.FunctionCtx"


def function(api, body, use, base="torch.autograd.Function", **options):
    return case(api, f"class Op({base}):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n{use}", **options)


PRODUCT = """
    @staticmethod
    def forward(state, a, factor, b=None):
        state.save_for_backward(a, b)
        state.factor = factor
        return a * factor if b is None else a * b * factor
    @staticmethod
    def backward(self, grad):
        a, b = self.saved_tensors
        if b is None:
            return grad * self.factor, None, None
        return grad * b * self.factor, None, grad * a * self.factor if self.needs_input_grad[2] else None
"""
REVERSE = """
    @staticmethod
    def forward(ctx, x):
        return x
    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx, grad):
        return -grad
"""
MIXED_OUTPUTS = """
    @staticmethod
    def forward(ctx, x):
        sign = (x > 0) * 1.0
        ctx.mark_non_differentiable(sign)
        ctx.set_materialize_grads(False)
        return x * 2, sign, x > 0, 7, x * 3
    @staticmethod
    def backward(ctx, first, *others):
        return first * sum(other is None for other in others)
"""
UNUSED_OUTPUT = """
    @staticmethod
    def forward(ctx, x):
        return x * 2, x * 3
    @staticmethod
    def backward(ctx, first, second):
        return first * 2 + second * 3
"""
DIRTY = """
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x)
        x *= 2
        return x
    @staticmethod
    def backward(ctx, grad):
        return grad * 5
"""
SEPARATE_SETUP = """
    @staticmethod
    def forward(x, shift=1.0):
        return (x + shift).exp()
    @staticmethod
    def setup_context(ctx: torch.autograd.function.FunctionCtx, inputs, output):
        ctx.save_for_backward(output)
    @staticmethod
    def backward(ctx, grad):
        return grad * ctx.saved_tensors[0], None
"""

test_api = table(
    function(
        "torch.autograd.Function", PRODUCT, "Op.apply(floats(3), 2.0, floats(3))", plain="paddle.autograd.PyLayer"
    ),
    function("torch.autograd.Function.apply", PRODUCT, "Op.apply(floats(3), 2.0)"),
    function("torch.autograd.Function.saved_tensors", PRODUCT, "Op.apply(floats(3), 2.0, floats(3, grad=False))"),
    function(f"{CONTEXT}.save_for_backward", PRODUCT, "Op.apply(floats(2, 3), 2.0, floats(3, dtype='float64'))"),
    function(
        "torch.autograd.Function.forward",
        PRODUCT,
        "class Own(Op):\n    forward = Op.forward\nOwn.apply(floats(3, grad=False), 2)",
    ),
    function(
        "torch.autograd.Function.backward",
        PRODUCT,
        "class Own(Op):\n    backward = Op.backward\nOwn.apply(floats(3), 2)",
    ),
    function("torch.autograd.function.once_differentiable", REVERSE, "x = leaf([1.0, 2.0])\nOp.apply(x) * 3 + x * x"),
    function(f"{CONTEXT}.mark_non_differentiable", MIXED_OUTPUTS, "Op.apply(floats(4))[:4]"),
    function(
        f"{CONTEXT}.set_materialize_grads", MIXED_OUTPUTS, "Op.apply(floats(4))[0]", skip_forms=["defaults omitted"]
    ),
    function("torch.autograd.Function", UNUSED_OUTPUT, "Op.apply(floats(4))[1]"),
    function(
        "torch.autograd.Function",
        PRODUCT,
        "a, b = floats(3), floats(3)\ntorch.autograd.grad(Op.apply(a, 2.0, b).sum(), a, create_graph=True)",
    ),
    function(f"{CONTEXT}.mark_dirty", DIRTY, "x = floats(2)\ny = Op.apply(x)\nx, y, x is y"),
    function(
        "torch.autograd.function.InplaceFunction",
        DIRTY,
        "Op.apply(floats(2))",
        "torch.autograd.function.InplaceFunction",
    ),
    function(CONTEXT, SEPARATE_SETUP, "x = floats(3)\ntorch.autograd.grad(Op.apply(x).sum(), x, create_graph=True)"),
    function(
        "torch.autograd.Function",
        UNUSED_OUTPUT.replace("return first", "return None, first"),
        "Op.apply(floats(2))",
        expect_error=True,
    ),
)
