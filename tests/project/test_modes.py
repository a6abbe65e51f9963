"""--in-place, --diff and --check, on whole projects and on a few of their files."""

import os
import subprocess
from pathlib import Path

import pytest
from support.processes import write_project
from support.projects import CONVERTED_CALL, MARKED, PLAIN, command, outputs_of, snapshot
from torch2paddle.project import python


def test_in_place_fails_when_it_changes_something_and_then_passes(project):
    source = project({"a.py": PLAIN, "sub/b.py": PLAIN, "requirements.txt": "torch\n"})
    command("-i", "src", "-o", "out")
    first = command("--in-place", "src")
    assert first.status == 1
    assert first.out.startswith("converted src/a.py\nconverted src/requirements.txt\nconverted src/sub/b.py\n")
    assert "\ncreated src/paddle_shims: commit it with your code\ncreated src/sub/paddle_shims.py: " in first.out
    converted = snapshot(source)
    assert converted == {name: file for name, file in snapshot(Path("out")).items() if name != ".torch2paddle.json"}
    assert command("--in-place", "src").status == command("--check", "src").status == 0
    assert snapshot(source) == converted


def test_check_fails_on_torch_code_and_on_marks(project):
    source = project({"a.py": "import os\n" + MARKED})
    before = snapshot(source)
    ran = command("--check", "src")
    assert ran.status == 1
    assert ran.out.startswith("src/a.py:2:1: T006 ")
    assert snapshot(source) == before
    command("--in-place", "src")
    ran = command("--check", "src")
    assert ran.status == 1
    assert " T101 torch.no_such_api" in ran.out and "T006" not in ran.out
    assert command("--in-place", "src").status == 1
    assert command("--in-place", "--allow-marks", "src").status == 0


def test_diff_is_a_patch_that_gives_what_in_place_gives(project):
    latin = b"# coding: latin-1\r\nimport torch  # \xe9\r\ntorch.cat(a, dim=0)"
    source = project({"a.py": PLAIN, "with space/b.py": latin})
    before = snapshot(source)
    ran = command("--diff", "src")
    assert (ran.status, snapshot(source)) == (1, before)
    assert ran.out.startswith("--- a/a.py\n+++ b/a.py\n") and "Files: 2 to convert" in ran.err
    command("-i", "src", "-o", "out")
    subprocess.run(["git", "init", "-q"], cwd=source, check=True)
    subprocess.run(["git", "apply", "-"], input=ran.out.encode(errors="surrogateescape"), cwd=source, check=True)
    assert all((source / name).read_bytes() == Path("out", name).read_bytes() for name in before)
    assert command("--diff", "src")[:2] == (0, "")


def test_a_named_file_resolves_names_through_files_that_stay(project):
    common = "import torch as th\n"
    project({"common.py": common, "sub/a.py": "from common import th\nx = th.cat([a, b], dim=1)\n", "b.py": "def (:"})
    assert "b.py" not in command("--in-place", "src/sub/a.py").out
    assert CONVERTED_CALL in Path("src/sub/a.py").read_text()
    assert Path("src/common.py").read_text() == common
    assert Path("src/paddle_shims").is_dir() and Path("src/sub/paddle_shims.py").is_file()


def test_a_file_converted_alone_keeps_the_names_that_others_read(project):
    use = "print({0}th.cat([{0}th.tensor([1.0])] * 2, dim=0).shape[0])\n"
    guard = "def later():\n    import torch\n"  # files with torch of their own wait for their turn
    readers = {
        "named.py": "from common import th\n" + use.format("") + guard,
        "star.py": "from common import *\n" + use.format("") + guard,
        "dotted.py": "import common\n" + use.format("common.") + guard,
    }
    for name, text in readers.items():
        folder = write_project(
            Path(name[:-3]), {"common.py": "import torch as th\nimport torch.nn as nn\n", name: text}
        )
        command("--in-place", folder / "common.py")
        assert (folder / name).read_text() == text
        assert "nn" not in (folder / "common.py").read_text()
    assert outputs_of([(Path.cwd(), Path(name[:-3], name).resolve()) for name in readers]) == ["2"] * 3


def test_a_helper_without_torch_is_converted_with_the_file_that_hands_it_tensors(project):
    helper = "def best(x):\n    return x.max(1)\n"
    project({"a.py": "import helper\n" + PLAIN, "helper.py": helper, "b.py": "import far\n" + PLAIN, "far.py": helper})
    assert command("--in-place", "src/a.py").out.startswith("converted src/a.py\nconverted src/helper.py\ncreated")
    assert "shims.max(x, 1)" in Path("src/helper.py").read_text()
    assert Path("src/far.py").read_text() == helper


def test_torch_from_a_module_that_offers_it_at_run_time_is_converted(project):
    backend = "import importlib\nglobals()['torch'] = importlib.import_module('torch')\n"
    project({"backend.py": backend, "a.py": "from backend import torch\ntorch.cat(parts)\n"})
    command("-i", "src", "-o", "out")
    assert "paddle.concat(parts)" in Path("out/a.py").read_text()


def test_higher_derivatives_are_on_before_a_helper_is_imported(project):
    main = "import torch\ndef f(x):\n    u = net(x.requires_grad_())\n    import pde\n    return pde.slope(u, x)\n"
    project(
        {"a.py": main, "pde.py": "import torch\nslope = lambda u, x: torch.autograd.grad(u, x, None, True, True)\n"}
    )
    command("-i", "src", "-o", "out")
    assert "\nshims.enable_second_derivatives()\n" in Path("out/a.py").read_text()


@pytest.mark.parametrize("marker", [".git/HEAD", "setup.cfg", "train.py"])
def test_the_shims_go_to_the_root_of_the_project(tmp_path, marker):
    write_project(tmp_path, {marker: "import models.net", "models/net.py": PLAIN})
    command("--in-place", "models/net.py")
    assert Path("paddle_shims/__init__.py").is_file()


def test_in_place_follows_a_named_link_only_within_the_project(project, tmp_path):
    project({"real.py": PLAIN})
    (tmp_path / "outside.py").write_text(PLAIN)
    os.symlink("real.py", "src/inner.py")
    os.symlink("../outside.py", "src/outer.py")
    assert "src/outer.py:1:1: T005 " in command("--in-place", "src/inner.py", "src/outer.py").out
    assert Path("src/inner.py").is_symlink() and CONVERTED_CALL in Path("src/real.py").read_text()
    assert Path("outside.py").read_text() == PLAIN


def test_in_a_converted_project_only_the_named_files_are_parsed(project, monkeypatch):
    helper = "def best(x):\n    return x.max(1)\n"
    project(
        {"helper.py": helper, "a.py": "import paddle, helper\n", "b.py": "# ported from torch\n", "c.py": "c = 1\n"}
    )
    parsed, parse = [], python.parse
    monkeypatch.setattr(python, "parse", lambda text: parsed.append(text) or parse(text))
    assert command("--check", "src/helper.py").status == 0
    assert set(parsed) == {helper, "# ported from torch\n"}
    project({"a.py": "import helper, \\\n  torch\n"})
    assert "src/helper.py:1:1: T006" in command("--check", "src/helper.py").out
