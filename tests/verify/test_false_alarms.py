"""What looks like a fault of the conversion, and is none."""

import pytest
from support.verifying import Trees


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("add_graph_crashes_torch_side.py", 2),
        ("distributed_sampler_false_alarm.py", 2),
        ("layernorm_of_one_feature_false_alarm.py", 4),
    ],
)
def test_a_right_conversion_agrees(tmp_path, name, steps):
    run = Trees.converted(tmp_path, name).verify(name)
    assert (run.status, run.headline) == (0, f"Agreement over {steps} steps"), run.text
    assert "Run plainly" not in run.text and "run plainly" not in run.text and "Files" not in run.text, run.text


def test_a_program_that_is_not_repeatable_is_not_blamed_on_the_conversion(tmp_path):
    name = "racing_producers_false_alarm.py"
    trees = Trees.converted(tmp_path, name)
    run = trees.verify(name)
    headline = "No verdict: the program is not repeatable. Two runs on torch part at step 1, forward, in Linear"
    assert (run.status, run.headline) == (3, f"{headline}: the input differs"), run.text
    on_torch, on_paddle = trees.places(name, "os.getpid()")
    assert on_torch in run.text and on_paddle not in run.text


def test_a_race_that_only_the_first_run_lost_is_found(tmp_path):
    program = """
        import os, sys
        import {framework}
        is_first = not os.path.exists(sys.argv[1])
        open(sys.argv[1], "w").close()
        {framework}.nn.Identity()({framework}.full([2], float(is_first)))
    """
    trees = Trees.written(tmp_path, *(program.format(framework=name) for name in ("torch", "paddle")))
    run = trees.verify("main.py", tmp_path / "has run")
    assert run.status == 3 and "not repeatable" in run.headline, run.text


def test_what_plain_runs_would_do_otherwise_is_told(tmp_path):
    name = "remarks.py"
    right = Trees.converted(tmp_path / "right", name)
    trees = right.planted(tmp_path, name, '"log.txt", "w").close()', '"other.txt", "w").close()\nshims.rand(1)')
    (trees.output / "paddle_shims/_core/twister.py").unlink()  # which the first release lacks
    run = trees.verify(name)
    assert run.status == 0 and "the shims of an earlier release" in run.text, run.text
    assert "Files that only torch wrote: log.txt.\nFiles that only Paddle wrote: other.txt." in run.text
    assert f"permuted memory, at {trees.places(name, 'hidden.t()')[0][:-1]}" in run.text
    assert "had drawn different amounts of random numbers" in run.text
