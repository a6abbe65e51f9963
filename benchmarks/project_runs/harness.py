"""A project's two copies, running scripts in them, and comparing what they print."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from torch2paddle.project.convert import convert_project

TIME_LIMIT = 1200
SIMULATOR = Path(__file__).parents[2] / "tests/support/accelerator/simulator.py"
WITHOUT_TORCH = 'import sys\n\nsys.modules["torch"] = sys.modules["torchvision"] = None\n'
# Some CPU builds of torch lack the operators that torchvision registers for when it is imported.
TORCHVISION_HELPER = f"""
import sys

class Finder:
    def find_spec(self, name, path, target=None):
        if name == "torchvision._meta_registrations":
            import torch
            for operator in ("nms", "qnms"):
                if not hasattr(torch.ops.torchvision, operator):
                    torch.library.define("torchvision::" + operator, "(Tensor d, Tensor s, float t) -> Tensor")
                    torch.library.impl("torchvision::" + operator, "cpu", nms)
                    sys.modules["torchvision.extension"]._assert_has_ops = lambda: None

def nms(*arguments):
    sys.path.append({str(SIMULATOR.parents[1] / "both_sides")!r})
    try:
        from vision_kernels import nms
    finally:
        sys.path.pop()
    return nms(*arguments)

sys.meta_path.insert(0, Finder())
"""


class RunFailed(Exception):
    pass


class Checkout(NamedTuple):
    option: str
    origin: str


EXAMPLES = Checkout("examples", "pytorch/examples")


class Check(NamedTuple):
    label: str
    torch: str
    paddle: str
    holds: bool


def near(label: str, on_torch: float, on_paddle: float, relative: float = 0, absolute: float = 0) -> Check:
    holds = abs(on_torch - on_paddle) <= absolute + relative * abs(on_torch)
    return Check(label, f"{on_torch:.5g}", f"{on_paddle:.5g}", holds)


def below(label: str, on_torch: float, on_paddle: float, limit: float) -> Check:
    """For a loss that goes to zero, where a ratio means nothing."""
    return Check(f"{label}, below {limit:g}", f"{on_torch:.5g}", f"{on_paddle:.5g}", on_torch < limit > on_paddle)


def numbers_after(pattern: str, output: str) -> list[float]:
    """The number that follows each match of a regular expression."""
    found = re.findall(rf"(?:{pattern})\s*(-?\d+\.?\d*(?:e[-+]?\d+)?|nan|inf)", output)
    if not found:
        raise RunFailed(f"no number after {pattern!r} in:\n{output[-1500:]}")
    return list(map(float, found))


@dataclass
class Side:
    """One framework's copy of a project."""

    folder: Path
    has_torch: bool
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    device: str | None = None  # the make of the simulated accelerator
    python: Path = Path(sys.executable)
    seconds: float = 0  # of CPU time, in all its runs

    def run(self, *arguments: object) -> str:
        """The standard output of `python ARGUMENTS` in the project's folder."""
        hiding = WITHOUT_TORCH if self.python == Path(sys.executable) else ""  # another environment has no torch
        modules = {**self.stand_ins, "sitecustomize": TORCHVISION_HELPER if self.has_torch else hiding}
        if self.device:
            modules["sitecustomize"] += f"import runpy\nrunpy.run_path({str(SIMULATOR)!r})['start']({self.device!r})\n"
        command = [str(self.python), *map(str, arguments)]
        what = f"{' '.join(command[1:])} on {'torch' if self.has_torch else 'Paddle'}"
        with tempfile.TemporaryDirectory() as path:
            for name, text in modules.items():
                Path(path, f"{name}.py").write_text(text)
            environment = {**os.environ, "PYTHONPATH": path}
            before = sum(os.times()[2:4])
            try:
                done = subprocess.run(
                    command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=TIME_LIMIT
                )
            except subprocess.TimeoutExpired:
                raise RunFailed(f"{what} ran for more than {TIME_LIMIT} s") from None
        self.seconds += sum(os.times()[2:4]) - before
        if done.returncode:
            raise RunFailed(f"{what} exited with {done.returncode}:\n{done.stderr[-2500:]}")
        return done.stdout


class Project(NamedTuple):
    """`set_up` adds data and scripts to the copy before it is converted.

    `stand_ins` has the source of modules, by name, that both sides import in place of libraries that download.
    With `requirements`, each side runs in an environment of its own, Paddle's filled by `torch2paddle install`.
    """

    name: str
    checkout: Checkout
    folder: str
    run: Callable[[Side, Side], Iterable[Check]]
    set_up: Callable[[Path], None] | None = None
    stand_ins: Mapping[str, str] = {}
    requirements: str = ""
    plain: bool = False


def edit(path: Path, changes: Mapping[str, str]) -> None:
    """Replace texts in a file of the project, before it is converted."""
    text = path.read_text(encoding="utf-8")
    for old, new in changes.items():
        if old not in text:
            raise RunFailed(f"{path} lacks {old!r}: is the checkout at the commit that docs/benchmarks.md names?")
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


def same_arrays(label: str, on_torch: Any, on_paddle: Any, tolerance: float = 1e-4) -> Check:
    """The tolerance is relative to the largest number, where that is above 1."""
    wanted, got = np.asarray(on_torch, float), np.asarray(on_paddle, float)
    holds = wanted.shape == got.shape and np.abs(wanted - got).max() <= tolerance * np.abs(wanted).max(initial=1)
    return Check(label, f"{wanted.flat[-1]:.6g}", f"{got.flat[-1]:.6g}", bool(holds))


def prepare(
    source: Path, work: Path, project: Project | None = None, device: str | None = None
) -> tuple[Side, Side, list[str]]:
    """The torch side, the Paddle side, and the marks of the conversion."""
    original, converted = work / "torch", work / "paddle"
    shutil.copytree(source, original, ignore=shutil.ignore_patterns(".git"), copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(original):  # the checkout may be read-only
        os.chmod(folder, 0o755)
    if project and project.set_up:
        project.set_up(original)
    result = convert_project(original, converted, plain=bool(project and project.plain))
    marks = [
        f"{os.path.relpath(mark.path, original)}:{mark.line} {mark.code} {mark.api}" for mark in result.diagnostics
    ]
    stand_ins = project.stand_ins if project else {}
    return Side(original, True, stand_ins), Side(converted, False, stand_ins, device), marks
