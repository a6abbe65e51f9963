"""Right conversions agree, whatever they draw at random."""

import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
from support.cases import BOTH_SIDES
from support.verifying import PROGRAMS, Trees


def environment_without_converter(folder, hidden):
    """A virtual environment that sees the frameworks, but neither the converter nor the package `hidden`."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "frameworks.pth").write_text(
        f"{Path(np.__file__).parents[1]}\nimport sys; sys.modules[{hidden!r}] = sys.modules['torch2paddle'] = None\n"
    )
    return folder


def test_training_agrees_in_separate_environments_and_changes_no_file(tmp_path):
    trees = Trees.converted(tmp_path, "training.py")
    (trees.source / "checkpoint.pt").write_text("an earlier run")
    before = trees.contents()
    options = ["--torch-python", environment_without_converter(tmp_path / "torch-env", "paddle")]
    options += ["--paddle-python", environment_without_converter(tmp_path / "paddle-env", "torch") / "bin" / "python"]
    run = trees.verify("training.py", options=options)
    assert (run.status, run.headline) == (0, "Agreement over 10 steps"), run.text
    assert "80 module outputs, 30 buffers, 10 losses, 80 gradients, 80 updated parameters" in run.text
    assert "Largest relative error: " in run.text and "Not compared" not in run.text
    assert trees.contents() == before


def test_every_random_draw_is_shared(tmp_path):
    run = Trees.converted(tmp_path, "draws.py").verify("draws.py")
    assert run.status == 0 and "The program ended" in run.text and "Not compared" not in run.text, run.text


def test_distributions_and_transforms_draw_alike(tmp_path, monkeypatch):
    trees = Trees.converted(tmp_path, "library_draws.py")
    script = trees.source / "library_draws.py"
    script.write_text(f"import vision_kernels\nvision_kernels.import_torchvision()\n{script.read_text()}")
    monkeypatch.setenv("PYTHONPATH", str(BOTH_SIDES), prepend=os.pathsep)
    run = trees.verify("library_draws.py")
    assert run.status == 0 and "The program ended" in run.text and "Not compared" not in run.text, run.text


def test_a_conversion_by_hand_agrees(tmp_path):
    trees = Trees.converted(tmp_path, "training.py")
    shutil.copy(PROGRAMS / "training_by_hand.py", trees.output / "training.py")
    run = trees.verify("training.py", options=["--steps", 6])
    assert (run.status, run.headline) == (0, "Agreement over 6 steps"), run.text
    assert "48 gradients, 48 updated parameters" in run.text
    assert "modules that only torch calls: Net.act." in run.text and "another distribution" in run.text


def test_endless_inference_stops_after_its_steps(tmp_path):
    trees = Trees.converted(tmp_path, os.path.join("tools", "inference.py"))
    run = trees.verify("-m", "tools.inference", 3, options=["--steps", 5, "--torch-python", sys.executable])
    assert (run.status, run.headline) == (0, "Agreement over 5 steps"), run.text
    assert "15 module outputs" in run.text and "no backward pass and no update" in run.text
