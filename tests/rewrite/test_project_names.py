"""Names that reach torch through the project's own modules."""

from pathlib import PurePath

from support.rewriting import RULES
from torch2paddle.analysis.modules import Modules
from torch2paddle.analysis.source import parse
from torch2paddle.analysis.summary import Summary
from torch2paddle.rewrite.engine import rewrite_module


def converted(texts):
    files = {PurePath(name): text for name, text in texts.items()}
    modules = Modules({file: Summary.of(parse(text)) for file, text in files.items()}, RULES)
    return [
        rewrite_module(text, parse(text), modules, file, str(file)).code if modules.handles_tensors(file) else text
        for file, text in files.items()
    ]


def test_star_import_of_a_module_that_imports_torch():
    _, main = converted(
        {
            "common.py": "import torch\nfrom torch import nn\n",
            "main.py": "from common import *\nnn.Linear(torch.ones(1), 2)\n",
        }
    )
    assert (
        main
        == "import paddle_shims as shims\nimport paddle\nfrom common import *\nshims.nn.Linear(paddle.ones(1), 2)\n"
    )


def test_namespaces_are_taken_out_of_the_import():
    _, main = converted(
        {"common.py": "import torch as t\ndef f(): pass\n", "main.py": "from common import t, f\nt.cat(f(), dim=1)\n"}
    )
    assert (
        main == "import paddle_shims  # noqa: F401\nimport paddle\nfrom common import f\npaddle.concat(f(), axis=1)\n"
    )


def test_attribute_of_a_module():
    _, main = converted({"pkg/ops.py": "from torch import cat\n", "main.py": "import pkg.ops\npkg.ops.cat(a, dim=1)\n"})
    assert main == "import paddle\nimport pkg.ops\npaddle.concat(a, axis=1)\n"


def test_a_re_exported_class_keeps_its_name_and_signature():
    package, inner, main = converted(
        {
            "pkg/__init__.py": "from .layers import Softmax\n",
            "pkg/layers.py": "from torch.nn import Softmax\n",
            "main.py": "from pkg import Softmax\nclass Own(Softmax): pass\n",
        }
    )
    assert (package, inner) == ("from .layers import Softmax\n", "from paddle_shims.nn import Softmax\n")
    assert main == "from pkg import Softmax\nclass Own(Softmax): pass\n"


def test_only_files_that_can_receive_tensors_change():
    helper = '"""Doc."""\n\n\ndef best(x):\n    return x.max(1)\n'
    _, used, unused = converted({"main.py": "import torch, used\n", "used.py": helper, "unused.py": helper})
    assert used == '"""Doc."""\n\nimport paddle_shims as shims\n\n\ndef best(x):\n    return shims.max(x, 1)\n'
    assert unused == helper


def test_a_cycle_of_imports_ends():
    first, _ = converted(
        {"a.py": "import torch\nfrom b import *\nfrom b import x\n", "b.py": "from a import *\nfrom a import x\n"}
    )
    assert "from b import x" in first


def test_a_package_imports_its_own_modules_by_their_full_name():
    texts = {
        "timm/__init__.py": "from timm import layers\nlayers.nn.Linear(1, 2)\n",
        "timm/layers.py": "from torch import nn\n",
    }
    package, _ = converted(texts)
    assert "shims.nn.Linear(1, 2)" in package and "TODO" not in package
