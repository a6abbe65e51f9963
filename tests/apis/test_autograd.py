import pytest
from support.cases import case, table
from torch2paddle.verify import APIBase

requires_grad = APIBase("torch.Tensor.requires_grad")


def flagged(api, code, **options):
    """These cases run their own backward pass."""
    return case(api, code, grad=False, **options)


def backward(call, after="[x.grad, w.grad]"):
    code = f"x, w = leaf([1.0, 2.0]), leaf([3.0, -1.0])\ny = x**3 * w\n{call}\n{after}"
    return flagged("torch.autograd.backward" if "autograd.backward" in call else "torch.Tensor.backward", code)


def functional(name, arguments):
    code = f"""
        def scalar(a, b):
            return (F.gelu(a) * b**2).sum()
        def vector(a, b):
            return a.exp() * b, (a * a).sum()
        x, y = floats(3, grad=False), floats(3, grad=False)
        torch.autograd.functional.{name}({arguments})
    """
    return flagged(f"torch.autograd.functional.{name}", code)


CHECKPOINTED = """
from torch.utils.checkpoint import CheckpointFunction, checkpoint, checkpoint_sequential
net = seeded(nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 4), nn.Tanh()))
"""
SAME_MASK = """
from torch.utils.checkpoint import checkpoint
x = leaf([1.0] * 64)
y = checkpoint(lambda t: t * torch.rand(64) * t, x, use_reentrant={})
torch.rand(3)
y.sum().backward()
bool(((x.grad - 2 * y).abs() < 1e-6).all())
"""

test_api = table(
    backward("y.sum().backward()"),
    backward("y.backward(array([1.0, -2.0]))"),
    backward("y.backward(array([1.0, -2.0]), True)\ny.sum().backward()"),
    backward("y.backward(array([1.0, -2.0]), None, False, [w])"),
    backward("y.sum().backward(retain_graph=True)\ny.sum().backward(inputs=x, retain_graph=False)"),
    backward(
        "y.backward(array([1.0, 1.0]), True, True)", "torch.autograd.grad(x.grad.sum(), [x, w], allow_unused=True)"
    ),
    backward("y.sum().backward(create_graph=True, inputs=[x])", "[w.grad, *torch.autograd.grad(x.grad.sum(), [x, w])]"),
    flagged(
        "torch.Tensor.backward",
        """
        x = leaf([1.0, 2.0])
        (x**2).sum().backward()
        for power in (3, 4):
            (x**power).sum().backward(create_graph=True)
        [x.grad, *torch.autograd.grad(x.grad.sum(), x)]
        """,
        forms=False,
    ),
    backward(
        "torch.autograd.backward([y, (w * w).sum()], [array([1.0, 2.0]), None], inputs=[x, w])", "[x.grad, w.grad]"
    ),
    flagged("torch.autograd.backward", "x = leaf(2.0)\ntorch.autograd.backward(x * x)\nx.grad"),
    flagged(
        "torch.Tensor.grad",
        """
        x = leaf([1.0, 2.0])
        (x * x).sum().backward()
        kept = x.grad
        x.grad = None
        (x * 3).sum().backward()
        x.grad.add_(array([1.0, 1.0]))
        x.grad *= 2
        scaled = x.grad.clone()
        x.grad.data = array([5.0, 6.0])
        before, given = x.grad, array([7.0, 8.0])
        x.grad = given
        (x * 1).sum().backward()
        [kept, scaled, before, given, x.grad, leaf(1.0).grad]
        """,
    ),
    flagged("torch.Tensor.grad_fn", "[t.grad_fn is None for t in (leaf(1.0), floats(1), ints(1))]"),
    flagged("torch.Tensor.is_leaf", "[t.is_leaf for t in (leaf(1.0), floats(1), ints(1))]"),
    flagged("torch.Tensor.retain_grad", "y = floats(2)\ny.retain_grad()\n(y * y).sum().backward()\ny.grad"),
    flagged(
        "torch.Tensor.retains_grad",
        "y = floats(2)\nbefore = y.retains_grad\n[y][0].retain_grad()\nbefore, y.retains_grad",
    ),
    flagged("torch.Tensor.requires_grad_", "floats(2).detach().requires_grad_(False)"),
    case("torch.Tensor.register_hook", "y = floats(2)\ny.register_hook(lambda g: g * 2)\ny * y"),
    *(
        case(
            "torch.Tensor.register_hook",
            f"seen, x, w = [], floats(3), floats(3)\ny = x * 2\n{owner}.register_hook(lambda g: {hook})\n"
            "(y * y).sum().backward()\nx.grad, seen",
            grad=False,
            forms=False,
        )
        for owner in "xy"
        for hook in ("g.clamp_(-1, 1)", "g.__setitem__(0, 0)", "seen.append(g.norm())", "g * w")
    ),
    case(
        "torch.Tensor.register_hook",
        "x, w = floats(3), floats(3)\ny = x * x\ny.register_hook(lambda g: g * w)\n"
        "torch.autograd.grad((y * y).sum(), x, create_graph=True)",
        forms=False,
    ),
    case(
        "torch.Tensor.register_post_accumulate_grad_hook",
        """
        seen, w = [], nn.Parameter(floats(3))
        def descend(p):
            seen.append(p.grad.clone())
            p.sub_(p.grad)
            p.grad = None
        handle = w.register_post_accumulate_grad_hook(descend)
        (w * w + w.sin()).sum().backward()
        torch.autograd.grad(w.cos().sum(), w)
        w.exp().sum().backward()
        handle.remove()
        w.sum().backward()
        w, w.grad, seen
        """,
        grad=False,
    ),
    case("torch.Tensor.detach", "y = floats(2)\ny * y.detach()"),
    case("torch.Tensor.detach_", "y = floats(2)\ny.detach_()\ny"),
    case("torch.detach", "torch.detach(floats(2))"),
    case("torch.no_grad", "x = floats(2)\nwith torch.no_grad():\n    y = x * 2\n[y, x * 2]"),
    case(
        "torch.no_grad",
        """
        @torch.no_grad()
        def power(x, n):
            return x * power(x, n - 1) if n else x * 1
        @torch.no_grad
        def doubles(x):
            yield x * 2
        x = floats(2)
        [power(x, 2), [(y, x * 2) for y in doubles(x)], x * 3]
        """,
        plain="paddle.no_grad",
    ),
    case("torch.enable_grad", "x = floats(2)\nwith torch.no_grad(), torch.enable_grad():\n    y = x * 2\ny"),
    case("torch.set_grad_enabled", "x = floats(2)\nwith torch.set_grad_enabled(False):\n    y = x * 2\n[y, x * 2]"),
    case(
        "torch.set_grad_enabled",
        "@torch.set_grad_enabled(False)\ndef f(x):\n    return x * 2\nx = floats(2)\n[x * 2, f(x), x * 2]",
        plain="paddle.set_grad_enabled",
    ),
    case("torch.inference_mode", "x = floats(2)\nwith torch.inference_mode(True):\n    y = x * 2\n[y, x * 2]"),
    case(
        "torch.is_inference_mode_enabled",
        "with torch.inference_mode():\n    result = torch.is_inference_mode_enabled()",
    ),
    case("torch.is_grad_enabled", "with torch.no_grad():\n    result = torch.is_grad_enabled()"),
    flagged(
        "torch.autograd.Variable",
        "v = torch.autograd.Variable(floats(2), True)\nv, isinstance(v, torch.autograd.Variable)",
    ),
    case(
        "torch.autograd.grad",
        "x = floats(3)\ntorch.autograd.grad(x**3, [x, x], floats(3), True, True)",
        skip_forms=["defaults omitted"],
    ),
    flagged("torch.autograd.grad", "x = leaf(2.0)\ntorch.autograd.grad(x * x, x)", plain="paddle.grad"),
    flagged("torch.autograd.grad", "x = leaf(2.0)\ntorch.autograd.grad(x * x, (x, leaf(1.0)), materialize_grads=True)"),
    flagged(
        "torch.autograd.grad",
        "x = floats(2)\ntorch.autograd.grad(x * x, x, floats(3, 2, grad=False), is_grads_batched=True)",
    ),
    flagged("torch.autograd.grad", "torch.autograd.grad(leaf(2.0) * 2, leaf(1.0))", expect_error=True),
    case(
        "torch.autograd.set_detect_anomaly", "with torch.autograd.set_detect_anomaly(True):\n    result = floats(2) * 2"
    ),
    case("torch.autograd.detect_anomaly", "with torch.autograd.detect_anomaly():\n    result = floats(2) * 2"),
    functional("vjp", "vector, (x, y), (y, array(2.0))"),
    functional("jvp", "vector, (x, y), (y, x)"),
    functional("jacobian", "vector, (x, y)"),
    functional("jacobian", "lambda a: a * a.sum(), x, True"),
    functional("hessian", "scalar, (x, y)"),
    functional("hessian", "lambda a: scalar(a, y), x"),
    functional("vhp", "scalar, (x, y), (y, x)"),
    functional("hvp", "lambda a: scalar(a, y), x, y"),
    case(
        "torch.autograd.graph.saved_tensors_hooks",
        """
        with torch.autograd.graph.saved_tensors_hooks(lambda t: [t.detach()], lambda p: p[0]):
            result = floats(2) * floats(2)
        """,
    ),
    case("torch.utils.checkpoint.checkpoint", f"{CHECKPOINTED}checkpoint(net, floats(2, 3), use_reentrant=True)"),
    case(
        "torch.utils.checkpoint.checkpoint",
        f"{CHECKPOINTED}checkpoint(net, floats(2, 3, grad=False), use_reentrant=False)",
    ),
    flagged("torch.utils.checkpoint.checkpoint", SAME_MASK.format(True), forms=False),
    flagged("torch.utils.checkpoint.checkpoint", SAME_MASK.format(False), forms=False),
    case(
        "torch.utils.checkpoint.checkpoint_sequential",
        f"{CHECKPOINTED}checkpoint_sequential(net, 2, floats(2, 3), False)",
    ),
    case(
        "torch.utils.checkpoint.CheckpointFunction", f"{CHECKPOINTED}CheckpointFunction.apply(net, True, floats(2, 3))"
    ),
    flagged(
        "torch.utils.checkpoint.detach_variable",
        "from torch.utils import checkpoint as c\nc.detach_variable((floats(2), 1))",
    ),
    flagged(
        "torch.utils.checkpoint.get_device_states",
        "from torch.utils import checkpoint as c\nc.get_device_states(floats(2))",
    ),
    flagged(
        "torch.utils.checkpoint.set_device_states",
        "from torch.utils import checkpoint as c\nc.set_device_states([], [], device_type='meta')",
    ),
    case("torch.__version__", "v = torch.__version__\nv.split('.')[:2], v >= '1.9', v < (2, 2), v > '2.4.0'"),
)


def test_requires_grad_is_inverted():
    requires_grad.run(
        """
        import torch
        x, y = torch.tensor([1.0]), torch.tensor([2.0])
        x.requires_grad = True
        flag = x.requires_grad
        x.requires_grad, y.requires_grad = not flag, x.requires_grad or False
        result = [x, y, x.requires_grad + 1, not y.requires_grad, f"{y.requires_grad}"]
        """,
        expect_code="""
        import paddle_shims  # noqa: F401
        import paddle
        x, y = paddle.to_tensor([1.0]), paddle.to_tensor([2.0])
        x.stop_gradient = False
        flag = not x.stop_gradient
        x.stop_gradient, y.stop_gradient = bool(flag), not (not x.stop_gradient or False)
        result = [x, y, (not x.stop_gradient) + 1, y.stop_gradient, f"{not y.stop_gradient}"]
        """,
    )


@pytest.mark.parametrize(
    "statement",
    [
        "x.requires_grad = y.requires_grad = True",
        "x.requires_grad = flag = True",
        "x.requires_grad, count = (lambda: (True, 3))()",
        "(x.requires_grad, [y.requires_grad]) = True, [False]",
        "for x.requires_grad in (False, True): pass",
        "x.requires_grad |= True",
        "x.requires_grad: bool = True",
        "for t in [x, y]: t.requires_grad = not t.requires_grad",
        "x.requires_grad = True; y.requires_grad = x.requires_grad",
        "setattr(x, 'requires_grad', True)",
    ],
)
def test_requires_grad_in_every_kind_of_target(statement):
    requires_grad.run(
        f"import torch\nx, y = torch.tensor([1.0]), torch.tensor([2.0])\n{statement}\nresult = x, y, y.requires_grad"
    )


def test_requires_grad_of_other_objects_is_left_alone():
    requires_grad.run(
        """
        import argparse, torch
        def freeze(options, x: torch.Tensor):
            options.requires_grad = not options.requires_grad
            x.requires_grad = options.requires_grad
            return x
        args = argparse.Namespace(requires_grad=False)
        result = freeze(args, torch.tensor(1.0)), vars(args)
        """
    )


@pytest.mark.parametrize("full_graph", [True, False])
def test_requires_grad_under_to_static(full_graph):
    requires_grad.run(
        f"""
        import sys, torch
        def step(x: torch.Tensor, other):
            y, z = x * 2, other * 3
            y.requires_grad, z.requires_grad = True, True
            return y * 2 if y.requires_grad and z.requires_grad and not x.requires_grad else y
        if sys.modules.get("torch") is None:
            step = sys.modules["paddle"].jit.to_static(step, full_graph={full_graph})
        result = step(torch.tensor([1.0]), torch.tensor([1.0])).detach()
        """
    )
