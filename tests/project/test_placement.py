"""The output runs from any directory and after a move, and a converted package after installation."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support.processes import write_project
from support.projects import PLAIN, command, outputs_of, snapshot
from torch2paddle import convert_project

MODEL = """
    import torch

    def best():
        return int(torch.max(torch.tensor([1.0, 3.0]), 0)[1]), torch.nn.Linear.__module__.split(".")[0]
"""
PRINTED = "(1, 'paddle_shims')"
SETUPTOOLS = '[build-system]\nrequires = ["setuptools"]\n[project]\nname = "demo"\nversion = "1"\n'
SETUP = "from setuptools import find_packages, setup\nsetup(name='demo', version='1', {})\n"


def caller(module):
    return f"from {module} import best\nprint(best())\n"


PACKAGE = {"demo/__init__.py": '"""Demo."""\n', "demo/sub/__init__.py": "", "demo/sub/model.py": MODEL}
IN_SRC = {f"src/{name}": text for name, text in PACKAGE.items()}
LAYOUTS = {
    "flat": ({"model.py": MODEL, "run.py": caller("model")}, ["run.py"]),
    "scripts": ({"a/b/model.py": MODEL, "a/b/run.py": caller("model")}, ["a/b/run.py"]),
    "namespace": ({"ns/inner/model.py": MODEL, "ns/run.py": caller("ns.inner.model")}, ["ns.run"]),
    "package": (
        {**PACKAGE, "demo/sub/run.py": caller("model"), "demo/__main__.py": caller(".sub.model")},
        ["demo", "demo/sub/run.py"],
    ),
    "src": (
        {**IN_SRC, "pyproject.toml": SETUPTOOLS, "tools/model.py": MODEL, "tools/run.py": caller("model")},
        ["tools/run.py"],
    ),
}
WHEELS = {
    "discovered": {**PACKAGE, "pyproject.toml": SETUPTOOLS, "tests/test_it.py": MODEL},
    "listed in src": {
        **IN_SRC,
        "pyproject.toml": SETUPTOOLS
        + '[tool.setuptools]\npackage-dir = {"" = "src"}\npackages = ["demo", "demo.sub"]\n',
    },
    "setup.py": {**PACKAGE, "setup.py": SETUP.format("packages=find_packages(include=['demo', 'demo.sub'])")},
    "setup.cfg": {
        **PACKAGE,
        "setup.py": "from setuptools import setup\nsetup()\n",
        "setup.cfg": "[metadata]\nname = demo\nversion = 1\n[options]\npackages =\n    demo\n    demo.sub\n",
    },
    "namespace in src": {"src/demo/sub/model.py": MODEL, "pyproject.toml": SETUPTOOLS},
}


def test_output_runs_from_anywhere_after_a_move(tmp_path):
    starts = []
    for name, (files, entries) in LAYOUTS.items():
        assert convert_project(write_project(tmp_path / name, files), tmp_path / "first").ok
        assert not any(str(tmp_path).encode() in data for data, _ in snapshot(tmp_path / "first").values())
        moved = (tmp_path / "first").rename(tmp_path / f"moved {name}")
        starts += [(tmp_path, moved / entry) if entry.endswith(".py") else (moved, entry) for entry in entries]
    convert_project(tmp_path / "package/demo", tmp_path / "parent/demo")  # the input is itself the package
    starts.append((tmp_path / "parent", "demo"))
    assert outputs_of(starts) == [PRINTED] * len(starts)


def test_converted_packages_run_from_their_wheels(tmp_path):
    starts = []
    (tmp_path / "use.py").write_text(caller("demo.sub.model"))
    for name, files in WHEELS.items():
        output = tmp_path / f"{name} out"
        assert convert_project(write_project(tmp_path / name, files), output).ok
        build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
        subprocess.run([sys.executable, "-c", build], cwd=output, check=True, capture_output=True)
        with zipfile.ZipFile(next(output.glob("dist/*.whl"))) as wheel:
            wheel.extractall(tmp_path / f"{name} site")
            tops = {entry.partition("/")[0] for entry in wheel.namelist()} - {"demo-1.dist-info"}
        assert tops == ({"demo", "paddle_shims"} if name == "namespace in src" else {"demo"})
        starts.append((tmp_path, tmp_path / "use.py", tmp_path / f"{name} site"))
    assert outputs_of(starts) == [PRINTED] * len(starts)


def test_two_packages_share_one_set_of_classes_and_keep_their_own_parts(tmp_path):
    layer = "import torch\nLayer = torch.nn.Linear\n"
    for name, code in {"one": layer, "two": layer + "def joiner():\n    return torch.cat\n"}.items():
        convert_project(write_project(tmp_path / name, {"__init__.py": code}), tmp_path / "site" / name)
    use = "import one, two\nprint(one.Layer is two.Layer, two.joiner().__name__)\n"
    assert outputs_of([(tmp_path, write_project(tmp_path / "site", {"use.py": use}) / "use.py")]) == ["True cat"]


def test_a_package_with_lazy_torch_still_imports_without_paddle(project):
    project({"pyproject.toml": SETUPTOOLS, "demo/__init__.py": "def f():\n    import torch\n    return torch.max\n"})
    command("-i", "src", "-o", "out")
    code = "import sys, demo; print('paddle' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd="out", capture_output=True, text=True).stdout == "False\n"


def test_packages_of_one_wheel_share_a_copy(project):
    project({"pyproject.toml": SETUPTOOLS, "demo/__init__.py": PLAIN, "extra/__init__.py": PLAIN})
    command("-i", "src", "-o", "out")
    assert [path.parent.name for path in Path("out").rglob("paddle_shims")] == ["demo"]
    assert '"../demo"' in Path("out/extra/_paddle_shims.py").read_text()


def test_the_loader_line_follows_the_preamble_and_is_added_once(project):
    start = '#!/usr/bin/python\n"""Doc."""\nfrom __future__ import annotations\n\n'
    project({**WHEELS["setup.cfg"], "demo/b.py": PLAIN})
    project({"demo/__init__.py": start + "from . import sub\n"})
    command("--in-place", "src/demo/b.py")
    listed = Path("src/setup.cfg").read_text()
    command("--in-place", "src")
    line = "from . import _paddle_shims  # noqa: F401  # isort: skip\n\n"
    assert Path("src/demo/__init__.py").read_text() == start + line + "from . import sub\n"
    assert Path("src/setup.cfg").read_text() == listed
    assert listed.count("    demo.paddle_shims\n") == 1


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"demo.py": PLAIN, "setup.py": SETUP.format("py_modules=['demo']")}, "src/setup.py"),
        ({**WHEELS["discovered"], "demo/__init__.py": "# torch2paddle: skip-file\n"}, "src/demo/__init__.py"),
    ],
)
def test_what_cannot_be_arranged_for_the_wheel_is_reported(project, files, place):
    project(files)
    assert command("-i", "src").out.startswith(f"{place}:1:1: T205 ")


def test_the_projects_gitignore_does_not_hide_a_part_of_the_shims(project):
    hatch = '[build-system]\nrequires = ["hatchling"]\n[project]\nname = "demo"\n'
    source = project({".gitignore": "data/\n_*\n", "pyproject.toml": hatch, "demo/__init__.py": PLAIN})
    assert not command("--in-place", "src", "--log-level", "warning").out
    subprocess.run(["git", "init", "-q"], cwd=source, check=True)
    ignored = ["git", "ls-files", "--others", "--ignored", "--exclude-standard", "demo/paddle_shims"]
    assert (source / "demo/paddle_shims/utils/data").is_dir()
    assert subprocess.run(ignored, cwd=source, capture_output=True, check=True).stdout == b""
    added = '\n[tool.hatch.build]\nartifacts = ["**/paddle_shims/**/*.py"]\n'
    assert (source / "pyproject.toml").read_text() == hatch + added


def test_a_later_run_removes_no_shims(project):
    project({"a.py": "import torch\nf = torch.cat\n"})
    command("-i", "src", "-o", "out")
    first = snapshot(Path("out/paddle_shims"))
    assert "_signatures/shims.py" in first
    project({"a.py": PLAIN})
    assert command("-i", "src", "-o", "out").status == 0
    assert snapshot(Path("out/paddle_shims")) == first


def test_a_project_without_torch_gets_no_shims(project):
    project({"a.py": "x = 1\n"})
    command("-i", "src", "-o", "out")
    assert not Path("out/paddle_shims").exists()
