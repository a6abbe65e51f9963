"""Marks for memory that torch shares with numpy, and Paddle does not."""

import pytest
from torch2paddle import convert_source

HEADER = "import numpy as np\nimport torch\nfrom torch import nn\ndef f(self, x, a, k, flag):\n"


def marks(code):
    """Each mark's code, and its line within `code`."""
    result = convert_source(HEADER + "".join(f"    {line}\n" for line in code.splitlines()))
    assert convert_source(result.code).code == result.code
    return [(found.code, found.line - HEADER.count("\n")) for found in result.diagnostics]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("x.numpy()[0] = 1\nreturn x", 1),
        ("self.fc.weight.data.numpy()[...] = a", 1),
        ("self.fc.bias.detach().numpy().fill(0)", 1),
        ("v = x[:, 0].numpy()\nv *= 2\nreturn x", 2),
        ("v = x.numpy()\nnp.fill_diagonal(v, 0)\nreturn x.sum()", 2),
        ("v = x.numpy()\nnp.clip(v, 0, 1, out=v)\nreturn x", 2),
        ("np.random.shuffle(x.numpy())\nreturn x", 1),
        ("v = x.numpy()\nx.add_(1)\nreturn v", 2),
        ("t = torch.from_numpy(a)\nt += 1\nreturn a", 2),
        ("torch.from_numpy(a).clamp_(0, 1)\nreturn a", 1),
        ("t = torch.from_numpy(a)\nfor i in range(3):\n    a[i] = i\n    print(t.sum())", 3),
        ("t = torch.from_numpy(self.buffer)\nt[k] = x", 2),
    ],
)
def test_a_write_that_the_other_side_would_see_is_marked(code, line):
    assert marks(code) == [("T108", line)]


@pytest.mark.parametrize(
    "code",
    [
        "v = x.numpy()\nreturn v.sum(), x",
        "v = x.numpy()\nv[v < 0] = 0\nreturn v, x.shape",
        "x = x.numpy()\nx[0] = 1\nreturn x",
        "v = x.numpy().copy()\nv[0] = 1\nreturn x",
        "v = x.cpu().numpy()\nv[0] = 1\nreturn x",
        "v = x[k].numpy()\nv[0] = 1\nreturn x",
        "v = x.numpy()\nv[0] = 1\nx = torch.from_numpy(v)\nreturn x",
        "v = self.fc.weight.data.numpy()\nv[0] = 1\nself.fc.weight.data = torch.from_numpy(v)",
        "v = self.fc.weight.data.numpy()\nv[0] = 1\nself.fc.weight.data.copy_(torch.from_numpy(v))",
        "t = torch.from_numpy(a)\nt.sub_(0.5)\nreturn t",
        "t = torch.from_numpy(a).float()\nt /= 255\nreturn a, t",
        "t = torch.from_numpy(a)\nprint(t)\na[0] = 1\nreturn a",
        "t = torch.from_numpy(a)\na = np.zeros(3)\na[0] = 1\nreturn t, a",
        "t = torch.from_numpy(a)\nreturn t.sort(), a",
        "for i in range(3):\n    a[0] = i\n    t = torch.from_numpy(a)\n    print(t)",
    ],
)
def test_a_copy_that_nothing_tells_from_shared_memory_is_not_marked(code):
    assert marks(code) == []
