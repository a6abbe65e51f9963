from support.cases import case, table

PROFILED = """
import os, tempfile
from torch.profiler import ProfilerActivity, profile, record_function, schedule, tensorboard_trace_handler
folder = tempfile.TemporaryDirectory()
plan = schedule(wait=1, warmup=1, active=1, repeat=1)
handler = tensorboard_trace_handler(folder.name)
with profile(activities=[ProfilerActivity.CPU], schedule=plan, on_trace_ready=handler) as p:
    for _ in range(4):
        with record_function("own step"):
            floats(2, 2) @ floats(2, 2)
        p.step()
["own step" in open(os.path.join(folder.name, name)).read() for name in os.listdir(folder.name)], p.step_num
"""
TABLE = """
with torch.profiler.profile(record_shapes=True) as p, torch.profiler.record_function("own"):
    floats(2, 2) @ floats(2, 2)
"matmul" in p.key_averages().table(sort_by="cpu_time_total", row_limit=10)
"""
VERDICTS = """
def passes(*args, **kwargs):
    try:
        torch.testing.{}(*args, **kwargs)
    except AssertionError:
        return False
    return True
x, nan = floats(3), array([float("nan"), float("inf")])
[passes(x, x + 1e-6), passes(x, x + 1e-2), passes(x, x + 1e-2, rtol=0, atol=0.1), passes(x, x[:2]),
 passes(nan, nan), {}]
"""

COUNTED = """
from torch.utils.flop_counter import FlopCounterMode
model = nn.Sequential(nn.Conv2d(2, 4, 3, groups=2), nn.ConvTranspose2d(4, 2, 2, 2), nn.Sequential(nn.Linear(6, 3)))
with FlopCounterMode(depth=3, display=False) as forward:
    model(floats(2, 2, 5, 5))
with FlopCounterMode(display=False) as both:
    y = model[1:](floats(2, 4, 3, 3, grad=False))
    (torch.einsum("...ij,...kj->...ik", y, y) @ y).sum().backward()
    torch.addmm(floats(3), y[0, 0], floats(3, 3)) @ floats(3)
model(floats(1, 2, 5, 5))
{name: sum(counts.values()) for name, counts in sorted(forward.get_flop_counts().items())}, both.get_total_flops()
"""

test_api = table(
    case("torch.utils.flop_counter.FlopCounterMode", COUNTED, grad=False, forms=False),
    case("torch.profiler.kineto_available", "torch.profiler.kineto_available() in (True, False)"),
    *(
        case(f"torch.profiler.{name}", PROFILED, forms=False)
        for name in ("ProfilerActivity", "schedule", "tensorboard_trace_handler")
    ),
    case("torch.profiler.profile", TABLE),
    case("torch.profiler.record_function", "with torch.profiler.record_function('own'):\n    result = floats(2) * 2"),
    case(
        "torch.testing.assert_close",
        VERDICTS.format("assert_close", "passes({'a': [x]}, {'a': [x.double()]}), passes(1.0, 1.0)"),
    ),
    case("torch.testing.assert_close", "torch.testing.assert_close(ints(1) * 0, ints(1) * 0.0, check_dtype=False)"),
    case("torch.testing.assert_allclose", VERDICTS.format("assert_allclose", "passes(x, x.tolist())")),
    case(
        "torch.testing.make_tensor",
        "torch.testing.make_tensor(2, 3, dtype=torch.float32, device='cpu', low=1)",
        check_values=False,
    ),
)

test_legacy_profiler = table(
    case("torch.autograd.profiler.profile", TABLE.replace("torch.profiler", "torch.autograd.profiler"), forms=False),
    case("torch.autograd.profiler.profile", "with torch.autograd.profiler.profile(False) as p:\n    pass\np"),
    case(
        "torch.autograd.profiler.profile.export_chrome_trace",
        """
        import tempfile
        with torch.autograd.profiler.profile() as p, torch.autograd.profiler.record_function("own step"):
            floats(2) * 2
        with tempfile.TemporaryDirectory() as folder:
            p.export_chrome_trace(f"{folder}/trace.json")
            text = open(f"{folder}/trace.json").read()
        "own step" in text
        """,
    ),
)
