"""One `install` of a family of made-up libraries, and what can then be done in the environment."""

import json
import shutil
import subprocess
from importlib.metadata import PathDistribution
from types import SimpleNamespace

import pytest
from support.installing import Target, make_sdist, make_wheel
from support.processes import write_project
from support.projects import command

NETS = {
    "nets/__init__.py": """
        from importlib.metadata import version

        import looker
        import torch
        import torchvision.transforms.functional as TF
        from torch import nn

        from .helpers import best

        assert (version(__name__), version("toucher"), looker.has_torch()) == ("2.0", "0.5", True)

        def layer():
            return nn.Linear(2, 2)

        def main():
            x = torch.tensor([[1.0, 5.0], [7.0, 2.0]])
            print(best(x), TF.hflip(x).tolist(), list(map(torch.cat, [[x[0], x[1]]]))[0].tolist())

        def rare():
            return torch.no_such_api()
    """,
    "nets/helpers.py": "def best(x):\n    return x.max(1)[1].tolist()\n",
    "nets/lazily_loaded.py": "def worst(x):\n    return x.min(1)[1].tolist()\n",
    "nets/offered.py": "from torch.optim.lr_scheduler import StepLR\n",
    "nets/generating.py": """
        def compiled(expression):
            names = {}
            exec(f"import torch\\ndef op(a):\\n    return {expression}", names)
            return names["op"]
    """,
    "nets/table.json": '{"optimizer": "torch.optim.SGD"}',
    "nets/template.py": "{% if x %}",
    "{info}/entry_points.txt": "[console_scripts]\nnets = nets:main\n",
    "{info}/licenses/LICENSE": "Its terms.",
    "{data}/scripts/nets-tool": "#!python\nimport torch\nprint(torch.ones(1).tolist())\n",
    "{data}/data/share/nets.txt": "shared",
}
PRINTED = "[1, 0] [[5.0, 1.0], [2.0, 7.0]] [1.0, 5.0, 7.0, 2.0]"
PLAIN = "def f(x):\n    x += 1\n    return x.max(1)\n"


@pytest.fixture(scope="module")
def family(index, tmp_path_factory):
    requires = ["torch>=2,<2.1", "torchvision", "toucher", "kernels", "plain", "looker", "paddle-shims"]
    requires += ["triton; sys_platform != 'none'", "absent; python_version < '3'", "torch==1.*; extra == 'more'"]
    requires += ["wrapper; extra == 'more'", "torchaudio; extra == 'more'"]
    make_wheel(index, "nets", "2.0", requires, NETS, headers="Author: Zoë\nProvides-Extra: more\n")
    make_wheel(index, "wrapper", requires=["nets<=2.0"], files={"wrapper.py": f"import nets\n{PLAIN}"})
    make_wheel(index, "plain", requires=["toucher"], files={"plain/a.py": PLAIN, "plain/tests/b.py": "import torch"})
    make_wheel(index, "kernels", requires=["torch", "absent"], files={"kernels/_C.so": "\0libtorch_cpu.so\0"})
    make_wheel(index, "trees", requires=["nvidia-nccl-cu12"], files={"trees.py": PLAIN})
    make_sdist(index, "from-source", files={"from_source.py": "import os, torch\nimport jinja2, sympy\n"})
    make_wheel(index, "jinja2")
    make_sdist(index, "built-with-torch", build_requires=["torch"])
    looker = {
        "looker/__init__.py": "from .finding import has\n\ndef has_torch():\n    return has('torch')\n",
        "looker/finding.py": f"import importlib.util as u\n{PLAIN}def has(name):\n    return bool(u.find_spec(name))\n",
    }
    make_wheel(index, "looker", files=looker)
    toucher = {
        "toucher.py": "def f():\n    import torch\n    return torch.ones(1).tolist()\n\ndef main():\n    print(1)\n",
        "{info}/entry_points.txt": "[console_scripts]\ntoucher = toucher:main\n",
        "{data}/data/share/toucher.txt": "kept",
    }
    folder = tmp_path_factory.mktemp("family")
    target = Target(folder / "target", paddle=True)
    target.run("-m", "pip", "install", make_wheel(folder, "toucher", "0.5", files=toucher))
    make_wheel(index, "toucher", "9.0")
    ran = target.install("nets[more]", "torch==2.1.0+cu121", "trees", "from-source", "built-with-torch")
    return SimpleNamespace(target=target, ran=ran, site=target.site)


def test_only_what_uses_torch_is_converted(family):
    converted = {
        "nets": "2.0",
        "wrapper": "1.0",
        "trees": "1.0",
        "from_source": "1.0",
        "toucher": "0.5",
        "looker": "1.0",
    }
    assert family.target.versions() == {
        "plain": "1.0",
        "jinja2": "1.0",
        **{name: f"{v}+paddle" for name, v in converted.items()},
    }
    assert (family.site / "plain/a.py").read_text() == (family.site / "trees.py").read_text() == PLAIN
    assert "shims.max(x, 1)" in (family.site / "wrapper.py").read_text()
    assert PLAIN in (family.site / "looker/finding.py").read_text()
    assert "shims.min(x, 1)" in (family.site / "nets/lazily_loaded.py").read_text()
    assert not list((family.site / "nets").rglob("*paddle_shims*"))


def test_what_cannot_work_is_named_with_advice(family):
    assert family.ran.status == 1
    assert [line.partition(". ")[0] for line in family.ran.err.splitlines()] == [
        f"{name} is not available on Paddle" for name in ("built-with-torch", "kernels", "torchaudio")
    ]
    assert "Building it from source takes torch" in family.ran.err
    assert "code that is compiled against torch" in family.ran.err


def test_the_metadata_is_corrected_and_all_else_is_kept(family):
    nets = PathDistribution(family.site / "nets-2.0+paddle.dist-info")
    assert nets.requires == ["toucher", "plain", "looker", "absent; python_version < '3'", "wrapper; extra == 'more'"]
    assert (nets.metadata["Author"], nets.metadata.get_payload()) == ("Zoë", "About it.\n")
    assert nets.read_text("licenses/LICENSE") == "Its terms."
    assert nets.read_text("direct_url.json") is None
    for name in ("nets/table.json", "nets/template.py"):
        assert (family.site / name).read_text() == NETS[name]
    assert [(family.target.folder / f"share/{name}.txt").read_text() for name in ("nets", "toucher")] == [
        "shared",
        "kept",
    ]
    (mark,) = json.loads(nets.read_text("torch2paddle.json"))["marks"]
    assert "nets/__init__.py:20:12: T101 torch.no_such_api" in mark
    assert family.target.run("-m", "pip", "check") == "No broken requirements found."


def test_its_commands_run(family):
    scripts = family.target.folder / "bin"
    assert family.target.run(executable=scripts / "nets") == PRINTED
    assert family.target.run(executable=scripts / "toucher") == "1"
    assert (scripts / "nets-tool").read_text().startswith(f"#!{family.target.python}\nimport paddle_shims")


GENERATING = """
import paddle
from nets.generating import compiled
from nets.offered import StepLR

x = paddle.to_tensor([[1.0, 5.0], [7.0, 2.0]])
print(compiled("torch.cat([a.max(1)[0], torch.ones(a.shape[0], device=a.device)], dim=0)")(x).tolist())
try:
    compiled("a // 2")
except NotImplementedError as error:
    print(str(error)[:8])
"""


def test_generated_code_and_unused_imports_of_a_library(family):
    assert family.target.run("-c", "import paddle_shims" + GENERATING) == "[5.0, 7.0, 1.0, 1.0]\n`a // 2`"


def test_the_shims_can_start_the_converter(family):
    start = json.loads((family.site / "paddle_shims/_installed.json").read_text())["converter"]
    assert subprocess.check_output([*start, "-V"], text=True, timeout=60).startswith("torch2paddle ")


SCRIPT = """
import sys
import torch
import nets

nets.main()
print(isinstance(nets.layer(), torch.nn.Linear), getattr(sys.modules["paddle_shims"], "EDITED", None))
"""


@pytest.mark.parametrize("is_same_release", [True, False])
def test_a_project_with_its_own_shims_shares_them_with_the_libraries(family, tmp_path, is_same_release):
    source, output = write_project(tmp_path / "src", {"tools/a.py": SCRIPT}), tmp_path / "out"
    command("-i", source, "-o", output)
    script = output / "tools/a.py"
    shims = output / "paddle_shims"
    assert not (shims / "vision").exists()
    with (shims / "__init__.py").open("a") as file:
        file.write("EDITED = 1\n")
    if is_same_release:
        assert family.target.run(script) == f"{PRINTED}\nTrue 1"
        return
    record = json.loads((shims / ".torch2paddle.json").read_text())
    record["files"]["gone_since.py"] = "0"
    (shims / ".torch2paddle.json").write_text(json.dumps(record))
    shutil.rmtree(shims / "nn")
    printed = family.target.run(script)
    assert printed.startswith(f"{PRINTED}\nTrue None")
    assert "Your edits to __init__.py" in printed


def test_a_second_run_changes_nothing_and_pip_uninstalls(family):
    before = family.target.state()
    again = family.target.install("nets==2.0", "trees")
    assert (again.status, again.out) == (0, "There is nothing new to install.\n")
    assert family.target.state() == before
    family.target.run("-m", "pip", "uninstall", "-y", "paddle-shims", *family.target.versions())
    assert [path.name for path in family.site.iterdir()] == ["lent.pth"]
    assert not list(family.target.folder.glob("bin/[nt]*"))
