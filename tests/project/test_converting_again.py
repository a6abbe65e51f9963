"""A second conversion keeps Paddle's code and hand edits, and notices torch's code and other projects."""

import os
from pathlib import Path

import pytest
from support.processes import write_project
from support.projects import CONVERTED_CALL, PLAIN, command
from torch2paddle import convert_source
from torch2paddle.project.tree import find_root

BOTH = "import paddle\nimport torch\ndef f(t, x: torch.Tensor, p: paddle.Tensor):\n"


@pytest.mark.parametrize(
    ("line", "converted", "codes"),
    [
        ("y = paddle.ones([2, 2]).max(1)", None, []),
        ("y = (p * 2).abs().max(1)", None, []),
        ("y = paddle.nn.ReLU()(t).split(2)", None, []),
        ("y = t.reshape([-1])", None, []),
        ("y = t.max(1)", None, ["T111"]),
        ("t += 1", None, ["T111"]),
        ("y = x.max(1)", "y = shims.max(x, 1)", []),
        ("y = torch.cat([t, p]).max(1)", "y = shims.max(paddle.concat([t, p]), 1)", []),
    ],
)
def test_in_a_file_with_both_only_torchs_code_changes(line, converted, codes):
    result = convert_source(f"{BOTH}    {line}\n")
    assert result.code.endswith(f"\n    {converted or line}\n")
    assert [mark.code for mark in result.diagnostics] == codes
    assert convert_source(result.code).code == result.code


def test_the_mark_gives_torchs_meaning():
    assert "write `shims.max(t, 1)`" in convert_source(f"{BOTH}    y = t.max(1)\n").diagnostics[0].message


@pytest.mark.parametrize("program", sorted(Path(__file__).parents[1].glob("code_library/paddle_code/*.py"))[::4])
def test_an_import_of_torch_changes_no_converted_line(program):
    before = program.read_text(encoding="utf-8")
    after = convert_source(before + "import torch\n").code
    assert [line for line in before.splitlines() if line not in after.splitlines()] == []


@pytest.mark.parametrize("line", ["z = torch.ones(2)", "z = F.relu(x)", "net = nn.Linear(2, 2)"])
def test_merged_lines_without_their_import_fail_the_check(project, line):
    project({"a.py": PLAIN})
    command("--in-place", "src")
    assert command("--check", "src").status == 0
    with open("src/a.py", "a") as file:
        file.write(f"{line}\n")
    for _ in range(2):
        ran = command("--check", "src/a.py")
        assert ran.status == 1 and "T110" in ran.out
        command("--in-place", "src")


def test_a_hand_edit_fails_a_run_only_if_its_source_changed(project):
    project({"a.py": PLAIN, "b.py": PLAIN})
    command("-i", "src", "-o", "out")
    write_project(Path("out"), {"a.py": "edited", "b.py": "edited"})
    assert command("-i", "src", "-o", "out").status == 0
    project({"a.py": PLAIN + "y = 1\n", "b.py": PLAIN + "y = 1\n"})
    assert command("-i", "src", "-o", "out").out.count("T004") == 2
    assert command("-i", "src", "-o", "out", "--overwrite", "out/a.py").out.count("T004") == 1
    assert CONVERTED_CALL in Path("out/a.py").read_text() and Path("out/b.py").read_text() == "edited"
    assert command("-i", "src", "-o", "out", "--overwrite", "b.py").status == 0
    assert "c.py: cannot be overwritten" in command("-i", "src", "-o", "out", "--overwrite", "c.py").err


def test_a_second_project_is_not_mixed_into_the_first(project):
    project({"train.py": PLAIN, "net.py": PLAIN})
    write_project(Path("other"), {"train.py": PLAIN + "y = 1\n"})
    command("-i", "src")
    ran = command("-i", "other")
    assert ran.status == 2 and f"holds the conversion of {Path('src').resolve()}" in ran.err
    assert "y = 1" not in Path("paddle_project/train.py").read_text()
    os.rename("src", "moved")
    assert command("-i", "moved").status == command("-i", "other", "--force").status == 0


def test_a_stray_file_does_not_make_the_working_folder_the_root():
    write_project(Path(), {"notes.py": "x = 1\n", "nets/a.py": PLAIN})
    assert find_root([Path("nets").resolve()]) == Path("nets").resolve()
    write_project(Path(), {"train.py": "from nets import a\n"})
    assert find_root([Path("nets").resolve()]) == Path.cwd()
