"""Seeded slices of the sweeps over torch's own samples. Each fails on a verdict that it does not expect."""

from pathlib import Path

from support.processes import run_python

BENCHMARKS = Path(__file__).resolve().parents[1] / "benchmarks"


def test_operators():
    output = run_python(BENCHMARKS / "op_db.py", "--operators=120", "--samples=3", torch=True, timeout=600)
    assert "crash 0 (0.0%), wrong 0 (0.0%)" in output


def test_higher_derivatives():
    options = ["--derivatives", "--operators=40", "--samples=1"]
    assert "crash 0 (0.0%), wrong 0 (0.0%)" in run_python(BENCHMARKS / "op_db.py", *options, torch=True, timeout=600)


def test_layers():
    output = run_python(BENCHMARKS / "module_db.py", "--samples=1", torch=True, timeout=600)
    assert "114 entries" in output and "raises 0, crash 0, wrong 0" in output
