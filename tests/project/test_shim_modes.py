"""A copy of the shims, the installed ones, and the copies of two projects in one process."""

from pathlib import Path

import pytest
from support.processes import run_python, write_project
from support.projects import PLAIN, command
from torch2paddle import convert_project

LICENCE = Path(__file__).parents[2] / "LICENSE"


@pytest.mark.parametrize("is_setting", [False, True])
def test_installed_shims_are_not_copied(project, is_setting):
    settings = {"pyproject.toml": '[tool.torch2paddle]\nshims = "installed"\n'} if is_setting else {}
    project({"net/__init__.py": PLAIN, "tools/run.py": "import net\nprint()\n", "setup.py": "setup()\n", **settings})
    ran = command("-i", "src", "-o", "out", *["--shims", "installed"] * (not is_setting))
    assert ran.status == 0 and ran.out.endswith("\ntorch2paddle install\n")
    assert list(Path("out").rglob("*shims*")) == []
    assert Path("out/net/__init__.py").read_text().startswith("import paddle_shims")


def test_an_unknown_mode_is_refused(project):
    project({"pyproject.toml": '[tool.torch2paddle]\nshims = "link"\n'})
    assert "`shims` must be copy or installed, not `link`" in command("-i", "src").err


def test_the_copy_has_its_licence_and_is_folded_in_reviews(project):
    convert_project(project({"a.py": PLAIN}), "out")
    assert Path("out/paddle_shims/LICENSE").read_bytes() == LICENCE.read_bytes()
    assert "* linguist-generated" in Path("out/paddle_shims/.gitattributes").read_text()


def test_the_copies_of_two_projects_serve_both():
    second = (
        "import torch\nfrom torchvision import transforms\nseen = transforms.Compose([abs])(-1), getattr(torch, n)\n"
    )
    write_project(Path("a"), {"first.py": "import torch\nx = torch.ones(1)\n"})
    write_project(Path("b"), {"tools/second.py": f"n = 'float32'\n{second}print(*seen)\n"})
    convert_project("a", "a_out"), convert_project("b", "b_out")
    assert not Path("a_out/paddle_shims/vision").exists()
    program = "import sys\nsys.path[:0] = ['a_out', 'b_out/tools']\nimport first, second"
    assert run_python("-c", program).split() == ["1", "paddle.float32"]
