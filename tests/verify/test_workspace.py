"""The programs run in copies. They read what they did before, and leave both trees as they were."""

import pytest
from support.processes import write_project
from support.verifying import Trees
from torch2paddle.verify.lockstep import workspace

WRITER = """
    import os, pathlib, shutil, sys
    import numpy as np
    from package import value

    assert value == 1 and open("../data/beside.txt").read() == "beside" and open("shortcut/a.txt").read() == "a"
    open("runs/a.txt", "a").write("ppended")
    assert open("runs/a.txt").read() == "appended"
    pathlib.Path(__file__).resolve().with_name("b.txt").write_text("new")
    np.memmap("c.bin", mode="r+")[0] = 7
    open("shortcut/new.txt", "w").close()
    open(sys.argv[1].partition("=")[2], "w").close()
    open("../src/b.txt", "w").close()
    os.rename("c.bin", "d.bin")
    shutil.rmtree("runs")
"""
FILES = {"main.py": WRITER, "package/__init__.py": "value = 1", "runs/a.txt": "a", "b.txt": "b", "c.bin": "c"}


@pytest.mark.parametrize("room", [0, workspace.COPIED_BYTES], ids=["linked", "copied"])
def test_writes_stay_in_the_copy(tmp_path, monkeypatch, room):
    monkeypatch.setattr(workspace, "COPIED_BYTES", room)
    trees = Trees.written(tmp_path, FILES)
    write_project(tmp_path, {"data/beside.txt": "beside"})
    for tree in trees:
        (tree / "shortcut").symlink_to(tree / "runs")
    before = trees.contents()
    run = trees.verify("main.py", f"--log={trees.source.resolve() / 'b.txt'}")
    assert "nothing was compared" in run.headline and "changed during" not in run.text, run.text
    assert trees.contents() == before


@pytest.mark.parametrize("action", ["open({!r}, 'w')", "os.remove({!r})", "os.mkdir({!r} + '.d')"])
def test_a_fixed_path_into_a_tree_is_refused(tmp_path, action):
    file = str(tmp_path / "src" / "kept.txt")
    trees = Trees.written(tmp_path, {"main.py": f"import os\n{action.format(file)}", "kept.txt": "kept"})
    before = trees.contents()
    run = trees.verify("main.py")
    assert run.status == 3 and "leaves both trees as they were" in run.headline, run.text
    assert trees.contents() == before


def test_a_large_file_is_linked_and_a_write_from_outside_python_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "COPIED_BYTES", 200)
    program = "import os\nassert os.path.islink('large') and not os.path.islink('small')\nos.system('echo >> large')"
    run = Trees.written(tmp_path, {"main.py": program, "small": "s", "large": "l" * 300}).verify("main.py")
    assert "nothing was compared" in run.headline and "large changed during the run" in run.text, run.text


def test_the_output_can_lie_inside_the_source(tmp_path):
    program = "import os\nassert os.path.basename(os.getcwd()) == {!r}\nopen('log', 'w')"
    write_project(tmp_path / "src", {"main.py": program.format("src"), "out/main.py": program.format("out")})
    trees = Trees(tmp_path / "src", tmp_path / "src" / "out")
    before = trees.contents()
    assert "nothing was compared" in trees.verify("main.py").headline
    assert trees.contents() == before
