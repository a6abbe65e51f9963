"""Code that asks for torch by name, replaces its functions, or tests for things that cannot be there."""

import subprocess
import sys

import pytest
from support.sides import assert_identical, on_paddle, on_torch
from torch2paddle import convert_project, convert_source

PROGRAMS = {
    "find_spec": """
from importlib.util import find_spec
[find_spec(name) is not None for name in ("torch", "torch.nn", "json", "no_such_module")]""",
    "import_module": """
import importlib
def build(target, *args):
    module, name = target.rsplit(".", 1)
    return getattr(importlib.import_module(module), name)(*args)
layers = build("torch.nn.Softplus", 2), build("torch.nn.modules.activation.ReLU")
[layer(torch.ones(1)) for layer in layers], build("torch.arange", 2), build("math.sqrt", 4)""",
    "__import__": """
name = "torch.nn"
__import__(name).nn.Tanh()(torch.ones(1)), __import__(name, fromlist=["x"]).__name__[-2:]""",
    "versions": """
try:
    import importlib.metadata as metadata
except ImportError:
    import importlib_metadata as metadata
name = "torch"
metadata.version(name)[:4], metadata.distribution(name).version[:4], metadata.metadata(name)["Name"]""",
    "sys.modules": """
import sys
names = "torch", "torch.nn.functional", "torch.nothing", "sys"
[name in sys.modules for name in names], sys.modules["torch"].ones(1), sys.modules.get(names[2])""",
    "init replaced through sys.modules": """
import sys
init = sys.modules["torch.nn.init"]
layer, before = nn.LayerNorm(2), init.zeros_
init.zeros_ = lambda tensor: tensor
nn.init.zeros_(layer.weight)
init.zeros_ = before
layer.weight""",
    "a replaced function": """
before = torch.linspace
torch.linspace = lambda *args: before(*args) * 2
doubled = torch.linspace(0, 1, 3)
torch.linspace = before
doubled, torch.linspace(0, 1, 3)""",
    "a replaced function leaves the method": """
before, x = torch.max, torch.arange(4.0).view(2, 2)
torch.max = lambda *args: "replaced"
seen = torch.max(x, 1), x.max(1)[0]
torch.max = before
seen""",
    "a replaced method of modules": """
before, names = nn.Module.register_parameter, []
nn.Module.register_parameter = lambda self, name, p: (names.append(name), before(self, name, p))
layer = nn.Linear(1, 1)
nn.Module.register_parameter = before
nn.Linear(1, 1)
names, list(layer.state_dict())""",
    "an overridden register_parameter": """
class Frozen(nn.Module):
    def register_parameter(self, name, param):
        super().register_parameter(name, param.requires_grad_(False))
layer = Frozen()
layer.scale = None
layer.scale = nn.Parameter(torch.ones(2))
layer.scale = nn.Parameter(torch.ones(3))
dict(layer.named_parameters())""",
    "classes without instances": """
from torch.distributed.tensor import DTensor
def plain(x: DTensor | torch.SymInt):
    return not isinstance(x, (DTensor, torch.fx.Proxy))
plain(torch.ones(1))""",
    "imports found through the module itself": """
import sys
from torch.nn import Softplus, Tanh
[getattr(sys.modules[__name__], name)()(torch.ones(1)) for name in ("Softplus", "Tanh")]""",
    "dtypes as text": """
def name(dtype):
    return str(dtype)[6:], str(dtype).startswith("torch.int"), f"{dtype}", str(dtype).replace("torch.", "")
name(torch.int64), name(None), [str(value)[6:] for value in (torch.float32, "a longer text")]""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_as_on_torch(name):
    assert_identical(on_torch(PROGRAMS[name]), on_paddle(PROGRAMS[name]))


@pytest.mark.parametrize(
    "line",
    [
        "importlib.import_module('json')",
        "importlib.import_module('.' + name, __package__)",
        "importlib.import_module(f'models.{name}')",
        "importlib.util.find_spec('torchaudio')",
        "sys.modules[__name__], sys.modules[name.__module__]",
        "sys.modules[name] = None",
        "print(str(name.dtype))",
    ],
)
def test_what_cannot_be_torch_stays(line):
    assert convert_source(f"import importlib.util, sys\nimport torch\n{line}\n").code.endswith(f"\n{line}\n")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("importlib.import_module('torch.nothing')", "T101"),
        ("importlib.import_module('flash_attn')", "T105"),
        ("torch.distributed.tensor.DTensor.from_local(x)", "T101"),
        ("torch.distributed.DeviceMesh('cpu', [0])", "T101"),
        ("torch.nn.functional.linear = mine", "T106"),
        ("class A(torch.Tensor):\n    def __torch_function__(*args): ...", "T109"),
    ],
)
def test_what_is_still_marked(line, code):
    assert [mark.code for mark in convert_source(f"import importlib\nimport torch\n{line}\n").diagnostics] == [code]


def test_a_tensor_that_overrides_operators_warns_once():
    program = """
import warnings
import paddle_shims as shims
own = type("Own", (shims.Tensor,), {"__torch_function__": None})
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    own([1.0]), own([2.0]), type("Plain", (shims.Tensor,), {})([1.0])
[str(warning.message).partition(".")[2][:13] for warning in caught]"""
    assert_identical(on_torch("['Own overrides']"), on_paddle(program))


def test_a_library_that_finds_torch_fetches_no_kernels_for_it():
    code = "import importlib.util, os\nimportlib.util.find_spec('torch')\nos.environ.get('USE_HUB_KERNELS')"
    assert on_paddle(code) == "0"


def test_across_a_project(tmp_path):
    files = {
        "asking.py": 'from importlib.util import find_spec\nHAS_TORCH = find_spec("torch") is not None\n',
        "patching.py": "import torch\ntorch.ones = lambda size: 'replaced'\n",
        "using.py": "import torch\nimport patching\nprint(torch.ones(2), hasattr(torch.hpu, 'is_available'))\n",
        "main.py": "import sys\nsys.modules['torch'] = None\nimport asking, using\nprint(asking.HAS_TORCH)\n",
    }
    (tmp_path / "in").mkdir()
    for name, text in files.items():
        (tmp_path / "in" / name).write_text(text)
    convert_project(tmp_path / "in", tmp_path / "out")
    done = subprocess.run(
        [sys.executable, "main.py"], cwd=tmp_path / "out", capture_output=True, text=True, timeout=120
    )
    assert done.stdout.split() == ["replaced", "False", "True"], done.stderr
    assert all(result.status != "converted" for result in convert_project(tmp_path / "out", tmp_path / "again").files)


LOADER = """
import importlib.util, sys, types
import torch

def load(folder, trust_remote_code):
    sys.modules["fetched"] = types.ModuleType("fetched")
    sys.modules["fetched"].__path__ = [folder]
    spec = importlib.util.spec_from_file_location("fetched.model", folder + "/model.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
"""


def test_fetched_code_is_converted_and_stays_as_it_is(tmp_path):
    helper = "import torch\ndef peak(x):\n    return torch.max(x, 0).indices\n"
    (tmp_path / "helper.py").write_text(helper)
    (tmp_path / "model.py").write_text("from .helper import peak\ndef run(x):\n    return peak(x), x.max(0)[0]\n")
    code = LOADER + "load(folder, True).run(torch.arange(3.0))"
    assert_identical(on_torch(code, folder=tmp_path), on_paddle(code, folder=tmp_path))
    assert (tmp_path / "helper.py").read_text() == helper


def test_fetched_code_that_cannot_be_converted_is_refused(tmp_path):
    (tmp_path / "model.py").write_text("import torch\nprint 'old'\n")
    code = LOADER + "try:\n    load(folder, True)\nexcept ImportError as error:\n    message = str(error)\nmessage"
    assert f"{tmp_path}/model.py is written for torch, and could not be converted" in on_paddle(code, folder=tmp_path)
