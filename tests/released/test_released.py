"""What commit 9a6b2eb converted and saved runs and loads on today's shims.

`project/` holds that release's conversion of a small project, the signatures that it generated, the files that
`resume.py write` stored, and what `resume.py` then printed. `pickled_names.txt` lists each class and public function
of its shims under the module by which a pickle names it. None of these files may be written again.
"""

import json
import shutil
import textwrap
from pathlib import Path

import pytest
from support.processes import run_python
from support.sides import on_plain_paddle
from torch2paddle.shim_sources import SHIM_SOURCES

HERE = Path(__file__).parent


def test_stored_runs_go_on_as_they_did(tmp_path):
    project = shutil.copytree(HERE / "project", tmp_path / "project")
    shims = shutil.copytree(SHIM_SOURCES, project / "paddle_shims", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(project / "signatures", shims / "_signatures", dirs_exist_ok=True)
    # Refreshing a copy removes no file.
    for name in ("_ops/matrices.py", "_core/backward_hooks.py", "_patches/sharing.py", "amp/_cpu.py"):
        (shims / name).write_text("raise ImportError('a file of the earlier release was loaded')")
    found, expected = (
        json.loads(run_python("resume.py", cwd=project)),
        json.loads((project / "expected.json").read_text()),
    )
    assert found == {name: pytest.approx(values, rel=1e-5) for name, values in expected.items()}


def test_every_name_in_a_pickle_is_found():
    lines = [line.split() for line in (HERE / "pickled_names.txt").read_text().splitlines()]
    program = f"""
        from importlib import import_module
        names = [(module, name) for module, *names in {lines!r} for name in names]
        [(module, name) for module, name in names if not hasattr(import_module(f"paddle_shims.{{module}}"), name)]
    """
    assert len(lines) > 200
    assert on_plain_paddle(textwrap.dedent(program), is_patched=True) == []
