from pathlib import Path

from support.cards import environment, every_make
from support.processes import run_python

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "spirals"


@every_make
def test_the_example_learns_on_a_card(kind, tmp_path):
    run_python("-m", "torch2paddle", "-i", EXAMPLE, cwd=tmp_path)
    output = run_python(tmp_path / "paddle_project" / "train.py", torch=True, env=environment(kind))
    assert float(output.split("accuracy")[1]) > 0.95
