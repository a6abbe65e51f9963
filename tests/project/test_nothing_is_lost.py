"""Failing writes, earlier outputs, and several processes."""

import errno
import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.projects import CONVERTED_CALL, MARKED, PLAIN, command, snapshot
from torch2paddle.project import files, python

LIMITED = """
import resource, signal, sys
from torch2paddle.cli import main
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[1]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))
sys.exit(main(sys.argv[2:]))
"""
LARGE = PLAIN + f"# {'x' * 500_000}\n"


def with_limited_file_size(on_limit, *arguments):
    """The system refuses a write half way, as on a full disk, or kills the process there."""
    return subprocess.run([sys.executable, "-B", "-c", LIMITED, on_limit, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [["--in-place", "src"], ["-i", "src", "-o", "out"]])
def test_a_full_disk_leaves_no_half_file(project, tmp_path, arguments):
    project({"a.py": PLAIN, "large.py": LARGE, "z.py": PLAIN})
    done = with_limited_file_size("SIG_IGN", *arguments)
    assert done.returncode == 1 and "src/large.py:1:1: T003 cannot write" in done.stdout
    assert Path("src/large.py").read_text() == LARGE and not Path("out/large.py").exists()
    assert CONVERTED_CALL in Path(arguments[-1], "z.py").read_text()
    assert not list(tmp_path.rglob(f"{files.TEMPORARY_PREFIX}*"))


def test_a_kill_in_place_leaves_every_source_as_it_was(project):
    project({"a.py": PLAIN, "large.py": LARGE})
    assert with_limited_file_size("SIG_DFL", "--in-place", "src").returncode == -signal.SIGXFSZ
    assert (Path("src/a.py").read_text(), Path("src/large.py").read_text()) == (PLAIN, LARGE)
    assert "Files: 2 converted, 0 unchanged, 0 failed" in command("--in-place", "src").out


def test_a_run_after_a_kill_completes_the_output(project, monkeypatch):
    monkeypatch.chdir(project({"a.py": PLAIN, "large.py": LARGE}))
    assert with_limited_file_size("SIG_DFL", "-i", ".").returncode == -signal.SIGXFSZ
    assert not Path("paddle_project/large.py").exists()
    assert command("-i", ".").status == 0


@pytest.mark.parametrize(
    ("folder", "converted", "has_shims"), [("locked", ["a.py"], False), ("_core", [], False), ("_core", [], True)]
)
def test_a_read_only_folder(project, monkeypatch, folder, converted, has_shims):
    def open_unless_locked(path, mode="r", *more, **options):  # root may write anywhere, so modes would not do
        if "w" in mode and Path(path).parent.name == folder:
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return opening(path, mode, *more, **options)

    source, opening = project({"a.py": PLAIN, "locked/b.py": PLAIN}), open
    if has_shims:
        (source / "paddle_shims").mkdir()
    monkeypatch.setattr("builtins.open", open_unless_locked)
    ran = command("--in-place", "src")
    assert ran.status == 1 and "Read-only file system" in ran.out and not list(source.rglob(".torch2paddle-tmp-*"))
    assert [name for name in ("a.py", "locked/b.py") if (source / name).read_text() != PLAIN] == converted


def test_an_output_inside_the_input_is_not_converted_again(project, monkeypatch):
    monkeypatch.chdir(project({"a.py": PLAIN}))
    first = command("-i", "."), snapshot(Path())
    assert (command("-i", "."), snapshot(Path())) == first
    assert command("-i", ".", "-o", "second").status == 0
    assert snapshot(Path("second")) == snapshot(Path("paddle_project"))


@pytest.mark.parametrize("name", ["a.py", "notes.txt"])
def test_hand_edits_are_kept_until_forced(project, name):
    project({"a.py": PLAIN, "b.py": PLAIN, "notes.txt": "old"})
    command("-i", "src", "-o", "out")
    Path("out", name).write_text("mine")
    project({"b.py": PLAIN + "new = 1\n", name: PLAIN + "new = 2\n"})
    for _ in range(2):
        ran = command("-i", "src", "-o", "out")
        assert ran.status == 1 and ran.out.startswith(f"src/{name}:1:1: T004 out/{name} ") and "--force" in ran.out
        assert Path("out", name).read_text() == "mine"
    assert Path("out/b.py").read_text().endswith("new = 1\n")
    assert command("-i", "src", "-o", "out", "--force").status == 0
    assert Path("out", name).read_text().endswith("new = 2\n")


def test_edited_shims_stay_until_forced(project):
    project({"a.py": PLAIN, "b.py": PLAIN})
    command("--in-place", "src/a.py")
    shim = Path("src/paddle_shims/__init__.py")
    shim.write_text("# mine")
    command("--in-place", "src/b.py")
    assert shim.read_text() == "# mine"
    project({"c.py": PLAIN})
    command("--in-place", "src", "--force")
    assert shim.read_text() != "# mine"


@pytest.mark.parametrize("record", [None, "{", '{"version": 1, "files": 3}'])
def test_files_that_the_converter_did_not_write_are_kept(project, record):
    project({"a.py": PLAIN})
    Path("out").mkdir()
    Path("out/a.py").write_text("mine")
    if record:
        Path("out/.torch2paddle.json").write_text(record)
    assert "T004" in command("-i", "src", "-o", "out").out
    assert Path("out/a.py").read_text() == "mine"


def test_a_link_in_the_output_is_not_written_through(project):
    source = project({"sub/a.py": PLAIN})
    before = snapshot(source)
    Path("out").mkdir()
    os.symlink(source / "sub", "out/sub")
    assert "out/sub is a link" in command("-i", "src", "-o", "out", "--force").out
    assert snapshot(source) == before


def test_several_processes_give_the_same_output(project):
    modules = {f"m{index}/a.py": f"from common import th\nth.cat(a, dim={index})\n" for index in range(20)}
    project({**modules, "common.py": "import torch as th\n", "b.py": MARKED, "c.py": "def (:", "run.sh": "torchrun"})
    runs = []
    for jobs in (1, 3):
        runs.append((command("-i", "src", "-o", "out", "--jobs", jobs), snapshot(Path("out"))))
        Path("out").rename(f"out{jobs}")
    assert runs[0] == runs[1]
    spawning = "import multiprocessing as m, torch2paddle as t; m.set_start_method('spawn'); t.convert_project('src', 'out', jobs=2)"  # noqa: E501
    subprocess.run([sys.executable, "-c", spawning], check=True)
    assert snapshot(Path("out")) == runs[0][1]


@pytest.mark.skipif(multiprocessing.get_all_start_methods()[0] != "fork", reason="the fault reaches workers by fork")
def test_a_dying_process_costs_one_file(project, monkeypatch):
    def rewrite(text, tree, modules, file, shown):
        return os._exit(1) if file.name == "m3.py" else working(text, tree, modules, file, shown)

    working = python.rewrite_module
    monkeypatch.setattr(python, "rewrite_module", rewrite)
    project({f"m{index}.py": PLAIN for index in range(20)})
    ran = command("-i", "src", "-o", "out", "--jobs", 2)
    assert ran.out.startswith("src/m3.py:1:1: T002 ") and "19 converted, 0 unchanged, 1 failed" in ran.out
