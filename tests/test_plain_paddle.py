"""Ordinary Paddle code gives the same results with and without the shims in its process."""

import pickle
from pathlib import Path

from support.processes import run_python
from torch2paddle import convert_project

WORKLOADS = Path(__file__).with_name("support") / "paddle_workloads.py"
LOADS_EVERY_SHIM = """
import importlib, pkgutil, runpy, sys
import paddle_shims
for module in pkgutil.walk_packages(paddle_shims.__path__, "paddle_shims."):
    if "composed" not in module.name:
        importlib.import_module(module.name)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def test_the_shims_change_no_result(tmp_path):
    (tmp_path / "uses.py").write_text("import torch\nnamespace = torch\n")
    convert_project(tmp_path / "uses.py", tmp_path / "out")
    run_python(WORKLOADS, tmp_path / "plain")
    run_python("-c", LOADS_EVERY_SHIM, WORKLOADS, tmp_path / "patched", cwd=tmp_path / "out")
    plain, patched = (pickle.loads((tmp_path / name).read_bytes()) for name in ("plain", "patched"))
    assert len(plain) > 100
    assert {name: (plain[name], patched[name]) for name in plain if plain[name] != patched[name]} == {}
