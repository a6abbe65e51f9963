import pytest
from support.rewriting import body, clean
from torch2paddle import convert_source


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x.max(1)[0].split(2, dim=1)", "shims.split(shims.max(x, 1)[0], 2, dim=1)"),
        ("(a + b).max(dim=1)", "shims.max(a + b, dim=1)"),
        ("x.max(*args)", "shims.max(x, *args)"),
        ("x.split(n for n in sizes)", "shims.split(x, (n for n in sizes))"),
        ("(x\n  .view(2)  # why\n  .max(1))", "(shims.max(x\n  .view(2),  # why\n  1))"),
        ("torch.ones(1).floor_at(low=0)", "paddle.ones(1).clip(min=0)"),
        ("x.floor_at(0)", "shims.methods.floor_at(x, 0)"),
        ("torch.ones(1).max", "shims.bound(paddle.ones(1), shims.max)"),
        ("torch.ones(1).requires_grad == flag", "(not paddle.ones(1).stop_gradient) == flag"),
        ("[p for p in m.parameters() if p.requires_grad]", "[p for p in m.parameters() if not p.stop_gradient]"),
    ],
)
def test_tensors_and_unknown_receivers(before, after):
    assert body(f"y = {before}\n") == f"y = {after}\n"


@pytest.mark.parametrize(
    "code",
    [
        "y = x.max().view(*shape)",
        "y = x.split(), x.split(','), x.split(f'{a}'), x.split(maxsplit=1)",
        "y = 'a b'.split(sep), str(x).split(sep), x.strip().split(sep)",
        "import numpy as np, os\ny = np.zeros(3).reshape(1, 3).max(1), np.max(x), os.path.split(p)",
        "def f(a: str, b: 'list[int]'): return a.split(sep), b.max(1)",
        "for line in open(path): line.split(sep)",
        "class A:\n    def f(self): return self.max(1), super().split(2)",
        "class A:\n    def f(self): self.head = A()\n    def g(self): self.head.max(1)",
        "args.requires_grad = options.requires_grad",
        "x = 'a'\nx.split(sep)\nx = load()",
    ],
)
def test_other_objects_are_left_alone(code):
    assert body(f"pass\n{code}\n") == f"pass\n{code}\n"


def test_a_loop_brings_later_values_round():
    assert "shims.split(x, n)" in body("x = 'a'\nfor _ in y:\n    x.split(n)\n    x = load()\n")


@pytest.mark.parametrize(
    "code",
    [
        "n = 0\nfor x in xs:\n    n += 1",
        "total = 0.0\nfor x in xs:\n    total += x\n    print(total)",
        "def f(s, layers):\n    s += 'x'\n    layers += [1]",
        "def f(x):\n    y = x * 2\n    y += x\n    return y",
        "def f(x):\n    x[:, 0] += 1",
        "class A:\n    def __init__(self):\n        self.n = 0\n    def f(self):\n        self.n += 1",
    ],
)
def test_augmented_assignment_stays_where_nothing_else_can_see_it(code):
    assert body(f"{code}\n") == f"{code}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def f(x):\n    x += 1  # why", "x = shims.iadd(x, 1)  # why"),
        ("y = a * 2\nkept.append(y)\ny *= b, c", None),
        ("y = a * 2\nfor _ in z:\n    y -= (b +\n c)\n    kept.append(y)", "y = shims.isub(y, b +\n c)"),
        ("y = z = a * 2\ny /= 2", "y = shims.itruediv(y, 2)"),
        ("y = torch.ones(2)\ny += b", "y = shims.iadd(y, b)"),
        ("state['m'] **= 2", "state['m'] = shims.ipow(state['m'], 2)"),
        ("first().w += 1", "shims.in_place(first()).w += 1"),
    ],
)
def test_augmented_assignment_on_what_may_be_a_shared_tensor(before, after):
    assert (after or before) in body(f"{before}\n")


def test_a_layer_gives_a_fresh_tensor():
    code = """
        class A:
            def __init__(self):
                self.fc = nn.Linear(1, 1)
            def forward(self, x):
                out = self.fc(x)
                out += x
                self.fc.weight.stop_gradient = True
    """
    assert body(code.replace("shims.", "").replace("stop_gradient = True", "requires_grad = False")) == clean(
        code
    ).rstrip(" ")


def test_a_gradient_of_a_known_tensor_is_assigned_through_its_data():
    code = "import torch\np = torch.ones(1)\np.grad.data = t\n"
    assert convert_source(code).code.endswith("\nshims.set_grad(p, t)\n")
