from pathlib import Path

from support.processes import run_python

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "spirals"


def test_the_example_converts_and_learns(tmp_path):
    run_python("-m", "torch2paddle", "-i", EXAMPLE, cwd=tmp_path)
    output = run_python(tmp_path / "paddle_project" / "train.py")
    assert float(output.split("accuracy")[1]) > 0.95
