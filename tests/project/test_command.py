"""`torch2paddle -i SRC [-o OUT]`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.projects import CONVERTED_CALL, MARKED, PLAIN, command, snapshot
from torch2paddle import UsageError, __version__, convert_project
from torch2paddle.project import python


def test_converts_copies_and_leaves_the_source_alone(project):
    source = project({"a.py": PLAIN, "util.py": "x = 1\n", "data/blob.bin": b"\0\xff", ".hidden": "1"})
    (source / "empty").mkdir()
    before = snapshot(source)
    ran = command("-i", "src")
    assert ran.status == 0
    assert ran.out.splitlines() == [
        "Files: 1 converted, 1 unchanged, 0 failed",
        "Uses of torch: 1 native, 0 shim, 0 marked",
        "Output: paddle_project",
    ]
    assert ran.err == ""
    assert snapshot(source) == before
    after = snapshot(Path("paddle_project"))
    assert CONVERTED_CALL in after["a.py"][0].decode()
    assert all(after[name] == before[name] for name in ("util.py", "data/blob.bin", ".hidden"))
    assert Path("paddle_project/empty").is_dir()


def test_a_mark_is_reported_with_its_place(project):
    project({"pkg/a.py": MARKED})
    ran = command("-i", "src", "-o", "out")
    assert ran.status == 1
    assert ran.out.startswith("src/pkg/a.py:3:5: T101 torch.no_such_api is not converted.")
    assert command("-i", "src", "-o", "out", "--allow-marks").status == 0
    assert command("-i", "out", "-o", "again").status == 1


def test_one_bad_file_does_not_stop_the_rest(project):
    project({"a.py": "def (: torch\n", "b.py": PLAIN})
    ran = command("-i", "src", "-o", "out", "--allow-marks")
    assert ran.status == 1
    assert re.match(r"src/a\.py:1:5: T001 syntax error", ran.out)
    assert Path("out/a.py").read_text() == "def (: torch\n"
    assert CONVERTED_CALL in Path("out/b.py").read_text()


@pytest.mark.parametrize("fault", ["raises", "writes what only the compiler refuses"])
def test_an_internal_error_costs_one_file(project, monkeypatch, fault):
    def rewrite(text, tree, modules, file, shown):
        if file.name != "a.py":
            return working(text, tree, modules, file, shown)
        return {}["lost"] if fault == "raises" else python.Conversion("return 1\n")

    working = python.rewrite_module
    monkeypatch.setattr(python, "rewrite_module", rewrite)
    project({"a.py": PLAIN, "b.py": PLAIN})
    ran = command("-i", "src", "-o", "out")
    assert ran.status == 1
    assert ran.out.startswith("src/a.py:1:1: T002 internal error")
    assert Path("out/a.py").read_text() == PLAIN
    assert CONVERTED_CALL in Path("out/b.py").read_text()


@pytest.mark.parametrize(
    ("output", "written"), [("out", "out/a.py"), ("new/x.py", "new/x.py"), ("src/a_paddle.py", "src/a_paddle.py")]
)
def test_a_single_file_goes_to_a_folder_or_a_file(project, output, written):
    project({"a.py": PLAIN, "other.py": PLAIN})
    for _ in range(2):
        assert command("-i", "src/a.py", "-o", output).status == 0
    assert CONVERTED_CALL in Path(written).read_text()
    assert (Path(written).parent / "paddle_shims/__init__.py").is_file()
    assert Path("src/a.py").read_text() == Path("src/other.py").read_text() == PLAIN


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name what to convert"),
        ("-i missing", "missing: no such file or folder"),
        ("-i src -o src", "would overwrite the input"),
        ("-i src -o link", "would overwrite the input"),
        ("-i src/a.py -o src", "would overwrite the input"),
        ("-i src/a.py -o src/a.py", "would overwrite the input"),
        ("-i src -o .", "would overwrite the input"),
        ("-i src -o src/src", "part of the input"),
        ("-i src -o src/a.py", "must be a folder"),
        ("-i src -o src/a.py/below", "cannot create the output folder"),
        ("src", "src is not a command"),
        ("--check", "name a file or a folder"),
        ("--in-place --check src", "cannot go with --in-place"),
        ("--in-place -i src", "SRC is never changed"),
        ("--diff src -o out", "-o cannot go with"),
        ("-i src -e (", "not a regular expression"),
        ("-i src --jobs many", "not a number"),
        ("-i src --report r.txt", "must end in .json"),
        ("-i src --rules none.json", "none.json"),
        ("-i src --exclude-packages torch.nn", "only a whole package"),
    ],
)
def test_wrong_usage_writes_nothing(project, tmp_path, arguments, cause):
    project({"a.py": PLAIN, "src/b.py": PLAIN})
    os.symlink("src", "link")
    before = snapshot(tmp_path)
    ran = command(*arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
    assert snapshot(tmp_path) == before


def test_the_python_api(project):
    result = convert_project(project({"a.py": PLAIN, "b.py": MARKED, "c.py": PLAIN}), "out", exclude="c.py")
    assert [(file.path.name, file.status) for file in result.files] == [("a.py", "converted"), ("b.py", "converted")]
    assert (result.ok, result.counts) == (False, {"native": 1, "shim": 0, "marked": 1})
    assert [(d.line, d.code, d.api) for d in result.diagnostics] == [(3, "T101", "torch.no_such_api")]
    with pytest.raises(UsageError, match="missing"):
        convert_project("missing")


def test_paconverts_command_line(project):
    project({"a.py": PLAIN, "b.py": MARKED, "tests/c.py": PLAIN, "v.py": "import torchvision\ntorchvision.x\n"})
    ran = command(
        *["--in_dir", "src", "--out_dir", "out", "--exclude", "^tests/,z{1,2}", "--exclude_packages", "torchvision"],
        *["--log_dir", "logs/run.log", "--log_level", "INFO", "--show_all_api", "--no_format"],
    )
    assert Path("out/tests/c.py").read_text() == PLAIN
    assert Path("out/v.py").read_text() == Path("src/v.py").read_text()
    assert "      1      0      0  torch.cat\n" in ran.out
    assert Path("logs/run.log").read_text() == ran.out
    listed = command("-i", "src", "--show_unsupport_api", "--log_dir", "logs").out
    assert "      0      0      1  torch.no_such_api\n" in listed and "torch.cat" not in listed
    assert Path("logs/torch2paddle.log").read_text() == listed
    assert command("-V") == (0, f"torch2paddle {__version__}\n", "")
    assert command("--run_check") == (0, f"torch2paddle {__version__} works\n", "")


def test_log_levels(project):
    project({"a.py": PLAIN})
    assert command("-i", "src", "--log_level", "WARNING").out == ""
    assert "converted a.py\n  line 3: torch.cat: native\n" in command("-i", "src", "--log_level", "DEBUG").out


def test_a_progress_bar_shows_only_on_a_terminal(project):
    pty = pytest.importorskip("pty")
    project({"a.py": PLAIN, "b.py": PLAIN})
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-m", "torch2paddle", "-i", "src"], stdout=terminal, stderr=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert re.match(r"\rConverting \[#{15}\.{15}\] 50% of 2 files\r +\rFiles: 2 converted", shown)


def test_heavy_libraries_are_not_loaded_without_need(project):
    project({"a.py": "x = [1].count(1)\n"})
    code = "import sys, torch2paddle.cli as c; c.main(['-i', 'src']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "torch2paddle.project.convert" in loaded
    assert not {"libcst", "torch", "paddle", "numpy", "jsonschema", "yaml", "multiprocessing"} & set(loaded)
