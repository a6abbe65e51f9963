"""What the source shows decides how plain a use can be."""

import textwrap

import pytest
from support.cases import case
from torch2paddle import convert_source

IMPORTS = "import torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
NET = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 4, 3)
        self.fc = nn.Linear(4, 4)
        self.head = nn.Linear(4, 2)
"""


def converted(code):
    return convert_source(IMPORTS + textwrap.dedent(code), plain=True)


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("nn.BatchNorm2d(8, momentum=0.01, eps=1e-3)", "nn.BatchNorm2D(8, momentum=0.99, epsilon=1e-3)"),
        ("nn.Linear(2, 3, bias=False)", "_fan_in_init(nn.Linear(2, 3, bias_attr=False))"),
        ("nn.LSTM(2, 3, bidirectional=True)", 'nn.LSTM(2, 3, direction="bidirect", time_major=True)'),
        ("torch.optim.Adam(m.parameters(), 1, (a, 0.9))", "learning_rate=1.0, beta1=a, beta2=0.9)"),
        ("nn.Sequential(nn.Conv2d(1, 1, 1), nn.ReLU(True))", "nn.ReLU())"),
        ("nn.Sequential(nn.ReLU(True), nn.Conv2d(1, 1, 1))", "_in_place(nn.ReLU(), True)"),
        ("def f(x):\n    out = g(x)\n    out += x\n    return out", "    out += x"),
        ("def f(x):\n    out = g(x)\n    kept = out\n    out += x\n    return kept", "out = _iadd(out, x)"),
        ("def f(m):\n    count = m.counter()\n    count += torch.ones(1)", "count = _iadd(count, paddle.ones(1))"),
        ("x = torch.rand(2)\n(x > 0) * x", "(x > 0).astype(x.dtype) * x"),
        ("def f(x, mask):\n    return x * mask", "_mul(x, mask)"),
        ("next(model.parameters())", "next(iter(model.parameters()))"),
        ("seen.add(1)\nline.split()", "seen.add(1)\nline.split()"),
        (f"{NET}Net().fc.weight.shape", "self.fc = _fan_in_init(paddle.compat.nn.Linear(4, 4))"),
        (f"{NET}Net().fc.weight.shape", "self.head = _fan_in_init(nn.Linear(4, 2))"),
        (f"{NET}Net().fc.weight.shape\nisinstance(m, nn.Linear)", "(m, (paddle.compat.nn.Linear, nn.Linear))"),
        (f"{NET}def init(m):\n    nn.init.normal_(m.weight)", "self.fc = _fan_in_init(nn.Linear(4, 4))"),
        (f"{NET}def tie(a, b):\n    a.weight = b.weight", "self.head = _fan_in_init(paddle.compat.nn.Linear(4, 2))"),
        (f"{NET}def size(m):\n    return m.kernel_size", "self.conv = _Conv2d(3, 4, 3)"),
        (f"{NET}def size(args):\n    return args.kernel_size", "self.conv = _fan_in_init(nn.Conv2D(3, 4, 3))"),
        (f"{NET}'Conv2d' in type(m).__name__", "self.conv = _Conv2d(3, 4, 3)"),
        (f"{NET}for p in Net().parameters():\n    p.data.shape", "self.head = _fan_in_init(paddle.compat.nn.Linear("),
        ("nn.Sequential(nn.Tanh(), nn.ReLU(True))[0].register_forward_hook(f)", "_in_place(nn.ReLU(), True)"),
        ("import logging\nlogging.basicConfig(level=10,)\ntorch.ones(1)", "basicConfig(level=10, force=True,)"),
        ("import logging\nlogging.basicConfig()\ntorch.ones(1)", "basicConfig(force=True)"),
        ("_fan_in_init = 1\nnn.Linear(1, 1)", "_fan_in_init_(nn.Linear(1, 1))"),
        ("torch.no_such_name(1)", '_unsupported("torch.no_such_name")(1)'),
    ],
)
def test_a_use_is_as_plain_as_the_source_allows(code, wanted):
    output = converted(code).code
    assert wanted in output and "paddle_shims" not in output
    assert convert_source(output, plain=True).code == output


@pytest.mark.parametrize(
    ("code", "api", "reason"),
    [
        (
            "o = torch.optim.SGD(m.parameters(), 0.1)\no.param_groups[0]['lr'] = 1",
            "torch.optim.SGD",
            ":5 reads `param_groups`",
        ),
        ("torch.optim.SGD([{'params': p, 'lr': 1}], 0.1)", "torch.optim.SGD", "a group of parameters"),
        ("o = torch.optim.SGD(p, 0.1)\ntorch.optim.lr_scheduler.OneCycleLR(o, 1, 9)", "torch.optim.SGD", "OneCycleLR"),
        (f"{NET}def widen(m):\n    m.stride = 2", "torch.nn.Conv2d", "assigns `stride`"),
        (f"{NET}    def train(self, mode=True): ...", "torch.nn.Module", "overrides `train`"),
        ("nn.utils.parametrizations.weight_norm(nn.Linear(2, 2))", "torch.nn.Linear", "passes a layer to"),
        ("torch.utils.data.DataLoader(d, **dict(collate_fn=f))", "torch.utils.data.DataLoader", "no plain"),
        ("for p in nn.BatchNorm1d(2).parameters():\n    p.data.normal_()", "torch.nn.BatchNorm1d", "all parameters"),
        ("o = torch.optim.SGD(m.parameters(), 0.1)\no.load_state_dict(s)", "torch.optim.SGD", "`load_state_dict`"),
        (
            "norm = nn.BatchNorm1d(2)\nnorm.bias.requires_grad_(False)",
            "torch.nn.BatchNorm1d",
            "only a weight or a bias",
        ),
        ("def f(x):\n    return torch.sqrt(F.relu(x))", "", "NaN on Paddle"),
        ("torch.split(x, 2)[0].zero_()", "torch.split", "no plain"),
        ("torch.load('data.pt')", "torch.load", "no plain"),
        ("def f(a, b):\n    x = torch.exp(a) / b\n    x[0] = 1", "torch.Tensor.__setitem__", "backward pass reads"),
    ],
)
def test_the_report_says_why_a_line_needs_the_shims(code, api, reason):
    conversion = converted(code)
    assert "import paddle_shims" in conversion.code
    assert any(note.code == "T303" and note.api == api and reason in note.message for note in conversion.notes)
    assert not conversion.diagnostics


def test_a_module_with_a_lazy_import_of_torch_still_loads_without_paddle():
    output = convert_source("def make():\n    import torch\n    return torch.nn.Linear(1, 2)\n", plain=True).code
    assert output.startswith("def make():\n    import paddle_shims as shims")


PROGRAMS = {
    "a class as a value": "make = nn.BatchNorm1d\nseeded(make(4, momentum=0.5, affine=False))(floats(3, 4))",
    "a function as a value": "f = F.relu\nx = floats(4)\nf(x, inplace=True), x",
    "an assignment in two steps": "w = torch.clone(floats(2, 2))\nx = w * 2\nx[0][1] = w[1, 1] * 5\nx",
    "an argument that is changed": "def f(x):\n    x *= 2\nx = floats(2)\nf(x)\nx",
    "dtypes that mix": "x = torch.tensor([1.5, -2.0])\nx * (x > 0) + torch.arange(2), x.view(1, 2).argmax(0) == x",
    "a step by hand": """
        p = leaf([1.0, 2.0])
        (p * p).sum().backward()
        p.grad.clamp_(max=3)
        p.data -= p.grad * 2
        p.grad.zero_()
        p * 1
    """,
    "learning rates": """
        optimizer = torch.optim.SGD(nn.Linear(1, 1).parameters(), 0.5)
        schedule = torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.5)
        schedule.step()
        optimizer.param_groups[0]["lr"], schedule.get_last_lr(), schedule.get_last_lr()[0]
    """,
    "an open file": """
        a, b = seeded(nn.Linear(2, 2)), nn.Linear(2, 2)
        with open("open.pt", "wb") as file:
            torch.save(a.state_dict(), file)
        with open("open.pt", "rb") as file:
            b.load_state_dict(torch.load(file))
        b(floats(2)).detach()
    """,
    "the name of a class": "[type(m).__name__.find('Conv2d') for m in [nn.Conv2d(1, 1, 1), nn.Conv1d(1, 1, 1)]]",
    "a negative number as a test": "x = -torch.ones(())\n1 if x else 0, not x",
    "a number from a tensor": "float(torch.ones(1)), int(torch.ones(1, 1))",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_computes_the_same(name):
    assert case(name, PROGRAMS[name]).run(plain_output=True)
