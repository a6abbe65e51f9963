"""Which subscripts change. These use the built-in rules, which say what a view and a gradient are."""

import pytest
from torch2paddle.project.convert import convert_text
from torch2paddle.rules.ruleset import builtin_rules

RULES = builtin_rules()
HEADER = "import torch\nfrom torch import nn\ndef f(self, x, t: torch.Tensor, w, i: int, k):\n"


def conversion(code):
    result = convert_text(HEADER + "".join(f"    {line}\n" for line in code.splitlines()), RULES)
    lines = result.code.partition("k):\n")[2].splitlines()
    assert convert_text(result.code, RULES).code == result.code
    return "\n".join(line[4:] for line in lines if "TODO" not in line), [d.code for d in result.diagnostics]


@pytest.mark.parametrize(
    "code",
    [
        "y = x[0][1], x[k], x[k, None], x[None, :, i], t[t > 0], t[[0, 1]], x[['a', 'b']], t[k.tolist()]",
        "t[0, 1] = w; t[k] += w; t[:, 0] *= 2; x[k] = w",
        "x['a'][0] = w; x[0]['a'] = w; x[0][1] = 'a'; x[k][0] = []",
        "grid = [[0] * 3 for _ in range(3)]\ngrid[i][k] = w",
        "t.data[0][1] = w; t.detach()[0].zero_(); t[t > 0][0] = w",
        "mask = t.new_zeros(3, 3)\nmask[0][1] = 1\nmask[1].fill_(1)\nrow = mask[2]\nrow[0] = 1\nreturn mask",
        "v = t[0]\nv.zero_()\nreturn v, t.shape",
        "t = t[:, :2]\nt[0] = w\nreturn t",
        "row = x[k]\nrow[0] = w\nreturn x",
        "kept = []\nkept.append(k)\nreturn t[kept]",
    ],
)
def test_ordinary_subscripts_stay(code):
    assert conversion(code) == (code, [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("t[0][i] = w", "t[0, i] = w"),
        ("t[0, 1][i][1:] += w", "t[0, 1, i, 1:] += w"),
        ("t[k][0] = w", "shims.write_through(t)[k][0] = w"),
        ("x[0][1][2] = w", "shims.write_through(x, 2)[0][1][2] = w"),
        ("self.memory[0].add_(w)", "shims.add_(shims.write_through(self.memory)[0], w)"),
        ("x.view(-1)[k] = w", "shims.write_through(x).view(-1)[k] = w"),
        ("t[0] *= w", "t[0] = shims.imul(t[0], w)"),
        ("v = x[:, 0]\nv[0] = w\nreturn x", "v = shims.write_through(x)[:, 0]\nv[0] = w\nreturn x"),
        ("with torch.no_grad():\n    t[0][1] = w", "with paddle.no_grad():\n    t[0][1] = w"),
        ("y = t[[[0, 1], [1, 2]]], t[[t, t]]", "y = t[[0, 1], [1, 2]], t[t, t]"),
        ("y = x[:, None, k]", "y = shims.indexed(x)[:, None, k]"),
        ("key = (None,) * i + (k,)\ny = x[key]", "key = (None,) * i + (k,)\ny = shims.indexed(x)[key]"),
        ("x[[k, k]] = 0", "shims.indexed(x)[[k, k]] = 0"),
        ("key = [t, t]\nreturn x[key]", "key = [t, t]\nreturn shims.indexed(x)[key]"),
    ],
)
def test_rewritten(before, after):
    assert conversion(before) == (after, [])


@pytest.mark.parametrize(
    "code",
    [
        "a = nn.Linear(2, 2)(x)\nv = a[0]\nv.mul_(2)\nreturn a",
        "a, p = torch.zeros(2, 2), torch.ones(2, requires_grad=True)\nv = a.view(-1)\nv[:2] = p * 2\nreturn a",
        "a, p = torch.zeros(2, 2), nn.Parameter(t)\nv = a[:, 0]\nv += p\nreturn a",
        "torch.diagonal(x).add_(w)",
        "a = nn.Linear(2, 2)(x)\nv = a[0]\nv.mul_(2)\nreturn v",
        "a = nn.Linear(2, 2)(x)\nv = a[0]\nwith torch.no_grad():\n    v.mul_(2)\nreturn a",
        "a = nn.Linear(2, 2)(x)\nv = a.data[0]\nv.mul_(2)\nreturn a",
        "a = nn.Linear(2, 2)(x)\nv = a[0]\nv.data.mul_(2)\nreturn a",
        "a = nn.Linear(2, 2)(x)\nv = a[0].clone()\nv.mul_(2)\nreturn a",
        "a = nn.Linear(2, 2)(x)\nv = a[a > 0]\nv.mul_(2)\nreturn a",
        "a = nn.Linear(2, 2)(x)\nv = a[t.argsort()]\nv.mul_(2)\nreturn a",
        "a = nn.Linear(2, 2)(x)\nv = a.t().contiguous()\nv.mul_(2)\nreturn a",
        "a = nn.Linear(2, 2)(x)\nv = a[0]\nv = v * 2\nv += 1\nreturn a",
        "a = torch.zeros(2, 2)\ntorch.diagonal(a).fill_(1)\nreturn a",
    ],
)
def test_a_write_through_a_view_needs_no_mark(code):
    assert conversion(code)[1] == []


def test_a_long_chain_of_views_converts():
    code, marks = conversion("x = x[1:, :]\nx[0, 0] = w\n" * 300 + "return x")
    assert (code.count("x[0, 0] = w"), marks) == (300, [])
