"""Hooks, retained gradients and saved tensors, in the order and with the values that torch has."""

import pytest
from support.cases import case

SQUARE = """
class Exp(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, w):
        out = (x * w).exp()
        ctx.save_for_backward(x, w, out)
        return out
    @staticmethod
    def backward(ctx, g):
        x, w, out = ctx.saved_tensors
        seen.append((x.requires_grad, w.requires_grad, out.requires_grad))
        return g * out * w, (g * out * x if w.requires_grad else None)
from torch.utils.checkpoint import checkpoint
seen, x, w = [], leaf([0.5, -1.0]), leaf([2.0, 0.25])
"""
START = "x, log = leaf([1.0, 2.0]), []\nh = x * 2\n"
NESTED = """
w, other = nn.Parameter(torch.tensor([2.0, 3.0])), nn.Parameter(torch.tensor([5.0, 7.0]))
class Inner(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, w):
        ctx.save_for_backward(x)
        return (x * w * other).sin()
    @staticmethod
    def backward(ctx, gradient):
        x = ctx.saved_tensors[0].detach().requires_grad_()
        with torch.enable_grad():
            return torch.autograd.grad((x * w * other).sin(), (x, w), gradient)
x = torch.tensor([0.1, 0.2], requires_grad=True)
w.sum().backward()
y = Inner.apply(Inner.apply(x * w, w), w).sum()
"""
PROGRAMS = {
    "autograd.grad inside autograd.grad": f"{NESTED}torch.autograd.grad(y, (x, w)), x.grad, w.grad, other.grad",
    "autograd.grad inside a pass with inputs": f"{NESTED}y.backward(inputs=[w])\nx.grad, w.grad, other.grad",
    "a retained gradient adds up": f"{START}h.retain_grad()\nh.sum().backward(retain_graph=True)\n"
    "first = h.grad.clone()\nh.square().sum().backward()\nfirst, h.grad, x.grad",
    "retained on a known tensor, twice": "h = torch.ones(2, requires_grad=True) * 2\nh.retain_grad()\nh.retain_grad()\n"
    "h.sum().backward(retain_graph=True)\nh.sum().backward()\nh.grad, h.retains_grad",
    "a retained gradient can be cleared": f"{START}h.retain_grad()\nh.sum().backward(retain_graph=True)\n"
    "h.grad.zero_()\n(h * 3).sum().backward(retain_graph=True)\nfirst = h.grad.clone()\nh.grad = None\n"
    "(h * 5).sum().backward()\nfirst, h.grad, x.grad",
    "retained through a write": f"{START}h.retain_grad()\nh.mul_(3)\nh[0] = 1\n(h * h).sum().backward()\n"
    "h.grad, x.grad",
    "retained through a write to a view": f"{START}h.retain_grad()\nh[:1].mul_(3)\n(h * h).sum().backward()\n"
    "h.grad, x.grad",
    "retained after every hook": f"{START}h.register_hook(lambda g: g + 1)\nh.retain_grad()\n"
    "h.register_hook(lambda g: g * 10)\nh.sum().backward()\nh.grad, x.grad",
    "retained under autograd.grad": f"{START}h.retain_grad()\ntorch.autograd.grad((h * h).sum(), x), h.grad, x.grad",
    "a hook stays with the value before a write": f"{START}h.register_hook(lambda g: log.append(g.clone()))\n"
    "h.mul_(3)\n"
    "h.register_hook(lambda g: log.append(g.clone()))\nh.sum().backward()\nlog",
    "hooks under autograd.grad": f"{START}x.register_hook(lambda g: g * 10)\nh.register_hook(lambda g: g + 1)\n"
    "x.register_post_accumulate_grad_hook(log.append)\n"
    "[torch.autograd.grad(h.sum(), t, retain_graph=True) for t in (x, h)], x.grad, log",
    "hooks of a parameter under autograd.grad": "p = nn.Parameter(torch.ones(2))\n"
    "handle = p.register_hook(lambda g: g * 3)\n"
    "first = torch.autograd.grad(p.sum(), p)\nhandle.remove()\nfirst, torch.autograd.grad(p.sum(), p)",
    "hooks under backward with inputs": f"{START}x.register_hook(lambda g: g * 10)\n"
    "(h * h).sum().backward(inputs=[x, h])\nx.grad, h.grad",
    "a hook in a graph of gradients": f"{START}x.register_hook(lambda g: g * g)\n"
    "(g,) = torch.autograd.grad((h * h).sum(), x, create_graph=True)\ng, torch.autograd.grad(g.sum(), x)",
    "a hook on a leaf lasts": f"{START}x.register_hook(lambda g: g * 10)\nh.sum().backward()\nx.sum().backward()\n"
    "x.grad",
    "saved tensors under checkpointing": f"""{SQUARE}
for reentrant in (True, False):
    for factor in (w, w.detach()):
        checkpoint(lambda h: Exp.apply(h.tanh(), factor).sin(), x, use_reentrant=reentrant).sum().backward()
seen, x.grad, w.grad""",
    "a second derivative through a saved output": f"""{SQUARE}
(g,) = torch.autograd.grad(Exp.apply(x * 1, w).sum(), x, create_graph=True)
g, torch.autograd.grad(g.square().sum(), [x, w])""",
    "a second derivative through a checkpoint": f"""{SQUARE}
y = checkpoint(lambda h: Exp.apply(h.tanh(), w).sin() * h, x, use_reentrant=False)
(g,) = torch.autograd.grad(y.sum(), x, create_graph=True)
g, torch.autograd.grad(g.square().sum(), [x, w])""",
    "checkpoints within a checkpoint": f"""{SQUARE}
def outer(h):
    return checkpoint(lambda k: (k * w).sin(), h.tanh(), use_reentrant=False).exp() * h
checkpoint(outer, x, use_reentrant=False).sum().backward()
x.grad, w.grad""",
    "a function that writes to a view": """
        class Double(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                ctx.mark_dirty(x.mul_(2))
                return x
            @staticmethod
            def backward(ctx, g):
                return g * 2
        x = leaf([1.0, 2.0, 3.0])
        h = x / x.sum()
        Double.apply(h[1:])
        (h * h).sum().backward()
        h, x.grad
    """,
    "BatchNorm in eval and then in training mode": """
        norm, x = seeded(nn.BatchNorm1d(3)), leaf(np.arange(12.0).reshape(4, 3) ** 2 / 9, "float32")
        first = norm.eval()(x)
        second = norm.train()(x * 2)
        (first * second).sum().backward()
        x.grad, norm.weight.grad, norm.running_var
    """,
    "a write to data is seen where torch saved": f"{START}p = h.sigmoid()\np.data.clamp_(max=0.9)\n"
    "p.sum().backward()\nx.grad",
    "a write to data after a division": f"{START}q = h / h.sum()\nq.data.zero_()\nq[0].backward()\nx.grad",
    "two writes to the data of a parameter": "p, w = nn.Parameter(torch.ones(2)), leaf([2.0, 3.0])\n"
    "p.data.mul_(w).add_(w)\nd = p.detach()\nd += w\nd *= w\np",
    "two writes to a gradient": f"{START}h.sum().backward()\nx.grad.add_(x).mul_(x)\nx.grad.detach()",
    "a power of a clipped tensor": "z = leaf([0.0, 0.5])\n(F.hardtanh(z) ** torch.tensor(1.0)).sum().backward()\n"
    "z.grad",
    "a mask on a 0-d tensor": "s, t = torch.ones(()), leaf(4.0)\ns[t > 0] = 1 - t[t > 0] / 2\ns[t < 0] = 7\n"
    "s.backward()\ns, t.grad",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    assert case(name, PROGRAMS[name], grad=False).run()


def test_a_saved_parameter_that_has_changed_is_refused():
    program = f"{SQUARE}y = Exp.apply(x, w)\nwith torch.no_grad():\n    w.mul_(2)\ny.sum().backward()"
    assert case("changed", program, grad=False, expect_error=True).run()
