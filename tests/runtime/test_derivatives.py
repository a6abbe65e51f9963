"""Derivatives beyond the second, passes that run again, graphs from before the switch, and what has no derivative.

`benchmarks/op_db.py --derivatives` covers the single operators, and tests/apis/test_second_derivatives.py the layers.
"""

import re

import pytest
from support.cases import case
from support.sides import assert_identical, on_paddle, on_torch
from torch2paddle.verify.compare import Comparison

START = """
def double(*shape, seed=0):
    return torch.tensor(np.random.RandomState(seed).uniform(-1, 1, shape)).requires_grad_()
def total(y):
    return torch.sin((torch.view_as_real(y) if y.is_complex() else y) / 3 + 0.2).sum()
def orders(y, xs, count=4):
    found, loss = [], total(y) + sum(map(total, xs))
    for _ in range(count - 1):
        found.append(torch.autograd.grad(loss, xs, create_graph=True))
        loss = sum(map(total, found[-1]))
    loss.backward()
    return [[g.detach() for g in step] for step in found], [x.grad for x in xs]
x, w = double(3, 4), double(4, seed=1)
"""
FOURTH = """
w + x - w * x / (2 + w); torch.stack([x, x.detach() * 2]).unbind(0)[0] * w; torch.cat([x, x.detach()], 1)[:, ::2] * w
x.relu() ** 2 * w; x.relu() ** 3 * (w + 2) ** x; (x @ w) * (w @ w); w @ x.expand(2, 2, 3, 4).mT; x.clamp(-0.5, 0.5) * w
F.layer_norm(x, [4], w, w * 2); F.batch_norm(x, None, None, w, w, True); F.instance_norm(x.mT[None], weight=w)
F.group_norm(x, 2, w, w); F.batch_norm(x, w.detach(), w.detach().exp(), w, w); F.normalize(x * w); (x * w).std(1)
F.silu(x * 200) * w; F.softmax(x * w * 900, 1); F.gelu(x * 90) * w; torch.sigmoid(x * 900) * w; F.elu(x * 900) * w
(x.relu() * w).prod(1); (x * w).cumprod(1); x[x > 9].square().sum() + x * w; (x * w).logsumexp(0); F.mish(x * w)
torch.fft.irfft(torch.fft.rfft(x) * torch.fft.rfft(w).conj()); torch.fft.fft2(x * w).abs()
torch.polar(x + 2, w).angle(); (x[:0] @ x.T).square().sum() + x * w
torch.complex(x, w) ** torch.complex(w, w); (1j * x * w).exp().imag; 1 / torch.complex(x, w + 2) @ (w + 1j)
torch.complex(x, w).gather(1, torch.tensor([[0, 0], [3, 1]])); torch.diag(w) @ x.T; x.scatter(1, x.argsort(1), x * w)
F.grid_sample(x[None, None], w.view(1, 1, 2, 2), align_corners=False)
F.conv1d(x[None], w.view(1, 1, 4).expand(1, 3, 4))
F.max_pool2d((x * w)[None], 2, 1, 1); F.max_pool1d(x * w, 3, 2, ceil_mode=True); F.interpolate((x * w)[None], 7)
"""
PROGRAMS = {
    "a write with repeated indices": "y = x * 1\ny[[0, 0]] = w * w\ny[1, 1:] *= w[1:]\norders(y, [x, w])",
    "a recurrent layer": "net = seeded(nn.GRU(4, 2, 2, bidirectional=True)).double()\norders(net(x * w)[0], [x, w], 3)",
    "a checkpoint": "from torch.utils.checkpoint import checkpoint\n"
    "orders(checkpoint(lambda x: F.layer_norm(F.elu(x * w), [4]).flatten(), x * 2, use_reentrant=False), [x, w], 3)",
    "a sparse table beside the switch": "table = nn.Embedding.from_pretrained(x.detach(), False, sparse=True)\n"
    "table(torch.tensor([0, 2, 2])).square().sum().backward()\ntable.weight.grad.to_dense()",
    "piecewise linear functions stay connected": """
        def second(y):
            (first,) = torch.autograd.grad(y.sum(), x, create_graph=True)
            return torch.autograd.grad(first.sum(), x)[0] + torch.zeros(1)
        [second(f(x * w)) for f in (F.relu, F.leaky_relu, F.relu6, F.hardtanh, torch.abs)]
    """,
    "a gradient without elements": "x = double(1, 0, 0)\n"
    "(g,) = torch.autograd.grad(torch.linalg.eigvalsh(x, 'U').sum(), x, create_graph=True)\n"
    "((g * torch.ones_like(g)).sum() + w.sum()).backward()\ng.shape, w.grad",
    "a root at the zeros of a rectifier": "torch.autograd.grad(x.relu().sqrt().sum(), x, create_graph=True)[0].data",
    "a graph is built under no_grad": "y = total(x.atan())\nwith torch.no_grad():\n"
    "    (g,) = torch.autograd.grad(y, x, create_graph=True)\ntorch.autograd.grad(g.sum(), x)",
    "functional transforms": """
        from torch.func import hessian, jacrev, vmap
        def f(row):
            return torch.fft.rfft(F.elu(row * w)).abs().softmax(0)[0] / row.square().sum().sqrt()
        third = vmap(jacrev(hessian(f)))(x.detach()[:1])
        third.square().sum().backward()
        third.detach(), w.grad, torch.autograd.functional.hessian(f, x[0].detach())
    """,
    "threads": """
        from concurrent.futures import ThreadPoolExecutor
        def work(seed):
            x = double(3, 4, seed=seed)
            return orders(F.layer_norm(F.elu(x) / 3, [4]) * torch.complex(x, x).exp().abs(), [x], 3)
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(work, range(8)))
        found
    """,
    "passes that run again": """
        class Twice(torch.autograd.Function):
            forward = staticmethod(lambda ctx, x: x * 2)
            backward = staticmethod(lambda ctx, gradient: gradient * 2)
        y = Twice.apply(x.float()[:, :2].unsqueeze(0).flatten().view(2, 3).T.double())
        for _ in range(2):
            (y * y).sum().backward()
        z = F.group_norm(x * w, 2)
        z[0].mul_(w)
        (g,) = torch.autograd.grad(total(z), x, create_graph=True)
        for _ in range(2):
            total(g).backward(retain_graph=True)
        x.grad, w.grad, torch.autograd.grad(total(g), w)
    """,
}
# The converter cannot see this `create_graph`, so the forward pass runs with the switch off.
LATE = """
def grad(y, x):
    return torch.autograd.grad(y.sum(), x, **dict([("create" + "_graph", True)]))[0]
x = torch.linspace(0, 1, 4, dtype=torch.float64).requires_grad_()
def message(compute):
    try:
        compute()
    except NotImplementedError as error:
        return str(error)
"""


def difference(code):
    wanted, got = on_torch(code), on_paddle(code)
    return Comparison(True, 1e-7, 1e-9).difference(wanted, got)


def program(text):
    return START + re.sub(r"(?m)^ {8}", "", text)


@pytest.mark.parametrize("expression", FOURTH.strip().replace("\n", "; ").split("; "))
def test_four_derivatives(expression):
    assert difference(f"{START}orders({expression}, [x, w])") is None


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    assert difference(program(PROGRAMS[name])) is None


def test_a_freed_graph_is_refused():
    code = f"{START}y = total(F.elu(x))\ny.backward()\ny.backward()"
    assert case("freed", code, grad=False, expect_error=True).run()


def test_the_switch_changes_no_result_and_no_first_derivative():
    code = """
torch.manual_seed(0)
net = nn.Sequential(
    nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4), nn.ReLU(True), nn.MaxPool2d(2), nn.Dropout(), nn.Flatten(2), nn.LayerNorm(4),
    nn.SiLU(), nn.GroupNorm(2, 4), nn.Softplus(), nn.LSTM(4, 3),
)
x = torch.randn(3, 2, 6, 6, requires_grad=True)
y = net(x)[0].flatten(1)
y = F.cross_entropy(y, torch.tensor([0, 1, 2])) + (y ** 2).norm() + torch.fft.fft(y).abs().amax() + 2 ** y[:, ::2].std()
y.backward()
y.detach(), x.grad, [p.grad for p in net.parameters()], net[1].running_var
"""
    assert_identical(on_paddle(code), on_paddle(f"dict(create_graph=True)\n{code}"))


def test_a_graph_from_before_the_switch():
    assert difference(f"{LATE}grad(grad(grad(F.gelu(x).sin() / (1 + F.silu(x)).sqrt(), x), x), x).detach()") is None


@pytest.mark.parametrize(
    "call", ["F.cross_entropy(v, torch.tensor([1, 0, 2]))", "F.log_softmax(v, 1)", "F.linear(v, v.sin(), v[:, 0])"]
)
def test_a_graph_in_float32_from_before_the_switch(call):
    """The fast routes of the shims are for that dtype."""
    code = f"{LATE}v = (x * x[:3, None]).float()\ngrad(grad({call}, x), x).detach()"
    assert Comparison(True, 1e-5, 1e-6).difference(on_torch(code), on_paddle(code)) is None


def test_paddles_own_linear_has_higher_derivatives():
    """Hand-written Paddle code beside converted code reaches a kernel that the shims avoid."""
    start = f"{LATE}grad(x * x, x)\nv = x * x[:3, None]\n"
    on_both = start + "grad(grad(grad(F.linear(v, v.sin(), v[:, 0]).tanh(), x), x), x).detach()"
    own = on_both.replace("F.linear(v, v.sin(),", "__import__('paddle')._C_ops.linear_v2(v, v.sin(),")
    own = own.replace("v[:, 0])", "v[:, 0], True)")
    assert Comparison(True, 1e-9, 1e-9).difference(on_torch(on_both), on_paddle(own)) is None


def test_the_first_graph_turns_the_switch_on():
    assert difference(f"{LATE}grad(x * x, x)\ngrad(grad(grad(F.elu(x - 0.5).square(), x), x), x).detach()") is None


@pytest.mark.parametrize(
    ("expression", "named"),
    [("x.atan()", "`atan`"), ("(x * 1j).exp().add(x).abs()", "`abs of complex"), ("x * 1j", "on complex numbers")],
)
def test_a_graph_from_before_the_switch_is_refused_with_advice(expression, named):

    text = on_paddle(f"{LATE}message(lambda: grad({expression}, x))")
    assert named in text and "enable_second_derivatives()" in text


def test_a_missing_derivative_names_the_operator_and_its_line():
    code = f"""{LATE}dict(create_graph=True)
import inspect
line, y = inspect.currentframe().f_lineno, torch.special.gammaincc(x.detach() + 1, x + 1)
first = grad(y, x)
line, message(lambda: first.sum().backward())
"""
    line, text = on_paddle(code)
    assert re.match(rf"`i?gammai?n?cc?` at .*\.py, line {line} has a first derivative", text), text
