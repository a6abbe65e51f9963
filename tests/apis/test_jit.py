import pytest
from support.cases import case, table
from support.sides import on_paddle, on_torch, restart_sides

MODEL = "model = seeded(nn.Sequential(nn.Linear(2, 2), nn.Tanh()))\n"
SCRIPTED = """
from typing import List
from torch.jit import Final
class Own(torch.jit.ScriptModule):
    size: Final[int]
    def __init__(self):
        super().__init__()
        self.size = 2
        self.rate = torch.jit.Attribute(0.5, float)
    @torch.jit.script_method
    def forward(self, x):
        parts = torch.jit.annotate(List[torch.Tensor], [])
        parts.append(x * self.rate * self.size)
        return parts[0]
Own()(floats(2))
"""
DECORATED = "@torch.jit.{}\ndef f(x):\n    return x * 2\nf(floats(2))"
FORKED = "torch.jit.wait(torch.jit.fork(lambda x: x * 2, floats(2)))"
FALSE_WHEN_EAGER = (
    "jit.is_scripting jit.is_tracing compiler.is_compiling compiler.is_dynamo_compiling "
    "compiler.is_exporting _C._is_tracing"
)

TRACED = """
torch.manual_seed(0)
models = nn.BatchNorm1d(2), nn.Sequential(nn.BatchNorm1d(2), nn.Dropout())
x = floats(8, 2, grad=False)
for model in models:
    torch.jit.trace(model, x)
    torch.jit.trace(model, (x,), check_trace=False)
    torch.jit.trace(model, example_kwarg_inputs={"input": x}, check_trace=False)
    torch.jit.trace_module(model, {"forward": x}, check_inputs=[{"forward": x + 1}, {"forward": x + 2}])
[model.state_dict() for model in models], torch.rand(1)
"""

test_api = table(
    case("torch.jit.script", f"{MODEL}torch.jit.script(model)(floats(2))"),
    case("torch.jit.trace", f"{MODEL}torch.jit.trace(model, floats(2, grad=False))(floats(2))"),
    case(
        "torch.jit.freeze", f"{MODEL}torch.jit.freeze(torch.jit.script(model.eval()))(floats(2, grad=False)).detach()"
    ),
    *(
        case(f"torch.jit.{name}", DECORATED.format(name))
        for name in ("script", "export", "unused", "ignore", "script_if_tracing")
    ),
    case("torch.jit.ignore", DECORATED.format("ignore(drop=False)")),
    *(
        case(f"torch.jit.{name}", SCRIPTED, forms=False)
        for name in ("ScriptModule", "Final", "Attribute", "script_method", "annotate")
    ),
    case("torch.jit._unwrap_optional", "torch.jit._unwrap_optional(floats(1))"),
    case(
        "torch.jit.isinstance",
        """
        from typing import List, Optional
        [torch.jit.isinstance(v, List[Optional[int]]) for v in ([1, None], [1.0], 3)]
        """,
    ),
    case("torch.jit.fork", FORKED, forms=False),
    case("torch.jit.wait", FORKED),
    *(case(f"torch.{name}", f"torch.{name}()") for name in FALSE_WHEN_EAGER.split()),
    *(
        case(f"torch.jit.annotations.{name}", f"str(torch.jit.annotations.{name})")
        for name in ("List", "Dict", "Tuple", "Optional")
    ),
    case("torch._C._get_tracing_state", "torch._C._get_tracing_state()"),
    case("torch._C._log_api_usage_once", "torch._C._log_api_usage_once('own')\nfloats(1)"),
    case(
        "torch.compile",
        f"{MODEL}fast = torch.compile(model, backend='eager')\nfast.tag = 1\n"
        "fast(floats(2)), fast.eval().state_dict(), model.tag, model.training",
        skip_forms=["defaults omitted"],
    ),
    case("torch.compile", "@torch.compile(backend='eager')\ndef f(x):\n    return x * 2\nf(floats(2))", forms=False),
    case("torch.compiler.disable", "torch.compiler.disable(lambda x: x * 2)(floats(2))"),
    case("torch.jit.trace_module", f"{MODEL}torch.jit.trace_module(model, {{'forward': floats(2)}})(floats(2))"),
    case(
        "torch.jit.optimize_for_inference",
        f"{MODEL}torch.jit.optimize_for_inference(torch.jit.script(model.eval()))(floats(2, grad=False)).detach()",
    ),
    case("torch.jit.optimized_execution", "with torch.jit.optimized_execution(False):\n    x = floats(2) * 2\nx"),
    case("torch.jit.TracerWarning", "issubclass(torch.jit.TracerWarning, Warning)"),
    case(
        "torch.jit.interface",
        "@torch.jit.interface\nclass Step:\n    def run(self, x: int) -> int:\n        pass\nStep.__name__",
    ),
    case("torch.jit._overload", "@torch.jit._overload\ndef f(x: int) -> int:\n    pass\nf.__name__"),
    case(
        "torch.jit._overload_method",
        "class Own:\n    @torch.jit._overload_method\n    def f(self, x: int) -> int:\n        pass\nOwn.f.__name__",
    ),
    case("torch.fx.wrap", "@torch.fx.wrap\ndef f(x):\n    return x * 2\nf(floats(2))"),
    case("torch.compiler.allow_in_graph", "torch.compiler.allow_in_graph(lambda x: x * 2)(floats(2))"),
    case("torch._dynamo.graph_break", "torch._dynamo.graph_break()"),
    case("torch._dynamo.mark_dynamic", "x = floats(2)\ntorch._dynamo.mark_dynamic(x, 0)\nx"),
    case("torch.compiler.cudagraph_mark_step_begin", "torch.compiler.cudagraph_mark_step_begin()"),
    case("torch.jit.trace", TRACED, forms=False),
    case("torch._dynamo.config", "torch._dynamo.config.verbose = True\ntorch._dynamo.config.verbose"),
    case(
        "torch._inductor.config",
        "import torch._inductor.config as config\nconfig.triton.cudagraphs = False\nconfig.triton.cudagraphs",
    ),
    case(
        "torch._dynamo.OptimizedModule",
        f"{MODEL}isinstance(torch.compile(model, backend='eager'), torch._dynamo.OptimizedModule)",
    ),
    case("torch.compiler.reset", "torch.compiler.reset()"),
)


CHECKS_AFTER_COMPILING = """
def is_checked(off):
    {}(backend="eager", disable=off{})
    try:
        torch.distributions.Normal(0.0, -1.0)
    except ValueError:
        return True
    return False
found = [is_checked(True), is_checked(False)]
torch.distributions.Distribution.set_default_validate_args(True)
[*found, is_checked(False)]
"""


@pytest.mark.parametrize("call", [("torch.compile", ", model=torch.sin"), ("nn.Tanh().compile", "")])
def test_the_first_compile_turns_the_checks_of_distributions_off(call):
    restart_sides()
    program = CHECKS_AFTER_COMPILING.format(*call)
    assert on_paddle(program) == on_torch(program) == [True, False, True]
