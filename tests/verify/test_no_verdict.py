"""A crash, a hang or an empty comparison is never agreement. Most of these programs need no framework."""

import os
import subprocess
import sys
import time

import pytest
from support.verifying import Trees
from torch2paddle.cli import main


def test_a_crash_in_a_later_step_names_its_line(tmp_path):
    trees = Trees.converted(tmp_path / "right", "inference.py")
    failing = "model[1].register_forward_pre_hook(lambda *_, left=[1, 1]: left.pop() and None)\nmodel.eval()"
    faulty = trees.planted(tmp_path, "inference.py", "model.eval()", failing)
    run = faulty.verify("inference.py", 3)
    headline = "No verdict: in step 3 the Paddle side crashed: IndexError: pop from empty list"
    assert (run.status, run.headline) == (3, headline), run.text
    assert faulty.places("inference.py", "left.pop()")[0] in run.text
    assert f'File "{faulty.output.resolve() / "inference.py"}"' in run.text and "probe" not in run.text


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("raise ValueError('no data')", "ValueError: no data"),
        ("import sys; sys.exit(4)", "it exited with 4"),
        ("import os; os._exit(0)", "it ended with status 0"),
        ("import os; os.abort()", "it was killed by SIGABRT"),
        ("import os, time; time.sleep(60) if os.fork() == 0 else os._exit(5)", "it ended with status 5"),
    ],
)
@pytest.mark.parametrize("side", ["torch", "Paddle"])
def test_each_kind_of_crash_is_told(tmp_path, side, code, cause):
    programs = [f"print('last words')\n{code}", "pass"]
    run = Trees.written(tmp_path, *(programs if side == "torch" else programs[::-1])).verify("main.py")
    assert (run.status, run.headline) == (3, f"No verdict: in step 1 the {side} side crashed: {cause}"), run.text
    assert "last words" in run.text


def has_ended(pid):
    for _ in range(100):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
        if not state or state.startswith("Z"):
            return True
        time.sleep(0.1)
    return False


def test_a_hang_names_its_line_and_leaves_no_process(tmp_path):
    hanging = """
        import subprocess, sys, time
        print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"]).pid, file=open(sys.argv[1], "w"))
        time.sleep(300)
    """
    trees = Trees.written(tmp_path, "pass", hanging)
    run = trees.verify("main.py", tmp_path / "pid", options=["--timeout", 5])
    headline = "No verdict: in step 1 the Paddle side hung: it did not finish the step in 5 s (--timeout)"
    assert (run.status, run.headline) == (3, headline), run.text
    assert f"{trees.output / 'main.py'}:3: time.sleep(300)" in run.text
    assert has_ended((tmp_path / "pid").read_text().strip())


def test_nothing_compared_is_no_agreement(tmp_path):
    run = Trees.written(tmp_path, "print('hello')").verify("main.py")
    assert run.status == 3 and run.headline.startswith("No verdict: nothing was compared"), run.text
    assert "did not import paddle" in run.text


def test_a_side_that_ends_early_diverges(tmp_path):
    run = Trees.written(tmp_path, "import torch\ntorch.nn.Linear(2, 2)(torch.ones(2))", "pass").verify("main.py")
    assert run.status == 1 and "Paddle has ended where torch calls Linear" in run.headline, run.text


def test_an_interpreter_without_numpy_is_told(tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S -I "$@"\n')
    python.chmod(0o755)
    run = Trees.written(tmp_path, "pass").verify("main.py", options=["--paddle-python", python])
    assert run.status == 3 and "No module named 'numpy'" in run.text, run.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("src out", "name the program after --"),
        ("src out -- -m", "name the program after --"),
        ("src gone -- main.py", "gone: no such folder"),
        ("src/main.py out -- main.py", "main.py: not a folder"),
        ("src src -- main.py", "the same folder"),
        ("src out -- other.py", f"src{os.sep}other.py: no such file"),
        ("src out -- python main.py", "leave out the interpreter"),
        ("src out -- /main.py", "within SRC and OUT"),
        ("src out --torch-python gone -- main.py", "gone: --torch-python names no interpreter"),
        ("src out --report main.py -- main.py", "must end in .html"),
        ("src out --report gone/r.html -- main.py", "its folder does not exist"),
    ],
)
def test_wrong_usage_is_explained(tmp_path, monkeypatch, capsys, arguments, message):
    Trees.written(tmp_path, "pass")
    monkeypatch.chdir(tmp_path)
    assert main(["verify", *arguments.split()]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--steps=0", "--rtol=-1", "--atol=nan", "--timeout=0"])
def test_senseless_numbers_are_refused(capsys, option):
    with pytest.raises(SystemExit):
        main(["verify", "src", "out", option, "--", "main.py"])
    assert "must be at least" in capsys.readouterr().err
