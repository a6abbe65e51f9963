"""What stays as written: uses of a namespace that is bound to the shims, and arithmetic on Python's values."""

import pytest
from support.processes import run_python
from support.sides import assert_identical, on_paddle, on_torch
from torch2paddle import convert_project, convert_source


def test_a_namespace_that_needs_a_shim_is_bound_to_the_shims():
    uses = "layers = [nn.Linear(2, 2), nn.ReLU(inplace=True)]\ny = F.softmax(F.dropout(x, 0.1), dim=1)\n"
    code = convert_source(f"import torch.nn as nn\nimport torch.nn.functional as F\n{uses}").code
    assert code == f"from paddle_shims import nn\nfrom paddle_shims.nn import functional as F\n{uses}"


def test_a_namespace_that_needs_none_stays_paddles():
    code = convert_source("import torch.nn.functional as F\ny = F.softmax(x, dim=1)\n").code
    assert code.endswith("import paddle.nn.functional as F\ny = F.softmax(x, axis=1)\n")


def test_a_call_that_only_a_shim_takes_binds_it_too():
    uses = "y = F.softmax(x, dim=1), F.softmax(*arguments)\n"
    assert convert_source(f"import torch.nn.functional as F\n{uses}").code.endswith(f"import functional as F\n{uses}")


def test_classes_still_know_paddles_layers():
    code = """
from torch.nn import Tanh
net = nn.Sequential(nn.Linear(2, 2), Tanh(), nn.Tanh(), nn.modules.activation.GELU())
[(isinstance(m, nn.Module), isinstance(m, nn.Tanh), type(m) is nn.Tanh, isinstance(m, Tanh)) for m in net]"""
    assert_identical(on_torch(code), on_paddle(code))


METER = (
    "class Meter:\n    def __init__(self):\n        self.total = 0\n    def add(self, x):\n        self.total += x\n"
)
OPTIONS = "parser.add_argument('-r', '--learning-rate', type=float)\n"


@pytest.mark.parametrize(
    ("files", "stays"),
    [
        (["i = word.index(letter)\ni += 1"], True),
        (["i = word.index(letter)\ni += 1", "class Memory:\n    def index(self, key): ..."], False),
        (["rate = args.learning_rate\nrate /= 4", OPTIONS], True),
        (["rate = args.learning_rate\nrate /= 4", OPTIONS + "args.learning_rate = torch.ones(1)"], False),
        (["state.step += 1", "class State:\n    def __init__(self):\n        self.step = 0"], True),
        (["state.step += 1", "class State:\n    step: int"], True),
        (["state.step += 1", "state.step = 0\nother.step = torch.zeros(1)"], False),
        (["state.step += 1", "state.step = 0\nnet.register_buffer('step', torch.zeros(1))"], False),
        (["layer.weight += 1", "loss.weight = 0.5"], False),
        ([METER], True),
        ([METER + "    def read(self):\n        return self.total"], False),
        ([METER, "import m0\nhistory.append(meter.total)"], False),
        (["is_auto = config.device == 'auto'"], True),
        (["is_host = config.device == 'cpu'"], False),
        (["class Agent:\n    def keep(self, i, state):\n        self.states[i][0] = self.net(state)"], True),
        (["class Net(Base):\n    def keep(self, i, state):\n        self.states[i, :][0] = self.net(state)"], False),
    ],
)
def test_python_values_across_a_project(files, stays, tmp_path):
    (tmp_path / "in").mkdir()
    for index, text in enumerate(files):
        (tmp_path / f"in/m{index}.py").write_text(f"import torch\n{text}\n")
    convert_project(tmp_path / "in", tmp_path / "out")
    assert (tmp_path / "out/m0.py").read_text().endswith(f"\n{files[0]}\n") == stays


def test_a_bound_name_follows_patches_that_load_later(tmp_path):
    program = "import torch\nimport torch.nn.functional as F\nx = F.selu(F.dropout(torch.ones(2, 2), 0.0))\n"
    program += "with torch.autocast('cpu'):\n    print(F.selu(x @ x).dtype, F.gelu(x).dtype)\n"
    (tmp_path / "a.py").write_text(program + "print(F.gelu(x.to('meta')).is_meta)\n")
    convert_project(tmp_path / "a.py", tmp_path / "out")
    assert run_python("a.py", cwd=tmp_path / "out").split() == ["paddle.bfloat16", "paddle.float32", "True"]
