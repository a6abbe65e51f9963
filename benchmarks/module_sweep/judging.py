"""What each case gives on torch, and the verdict on its conversion."""

from __future__ import annotations

import functools
import hashlib
import importlib.metadata
import os
import pickle
import random
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import observe
from .corpus import CACHE, Case
from .forking import Result, forked

SIMULATOR = Path(__file__).parents[2] / "tests/support/accelerator/simulator.py"
MARKS = ("TODO(torch2paddle)", ">>>>>>")


class Verdict(NamedTuple):
    """`outcome` is same, else flagged (marked), crash (raised, unmarked) or wrong (another result, unmarked)."""

    case: Case
    outcome: str
    detail: str
    same_state: bool
    false_alarm: bool = False


def references(cases: Sequence[Case], jobs: int) -> dict[Case, Path]:
    """The cases that run on torch, each with the file that caches what it gave there."""
    salt = importlib.metadata.version("torch") + Path(observe.__file__).read_text()
    CACHE.mkdir(parents=True, exist_ok=True)
    paths = {case: CACHE / hashlib.sha1((salt + case.source).encode()).hexdigest() for case in cases}
    missing = [item for item in paths.items() if not item[1].exists()]
    for (_, path), (finished, _) in zip(missing, forked(_load_torch, _record, missing, jobs), strict=True):
        if not finished:
            path.write_bytes(b"")
    return {case: path for case, path in paths.items() if path.stat().st_size}


def _load_torch() -> None:
    import torch

    torch.optim.SGD([torch.zeros(1)], lr=1)  # pays for torch's lazy imports once


def _record(item: tuple[Case, Path]) -> None:
    import torch

    case, path = item
    Path("case.py").write_text(case.source, encoding="utf-8")
    for reseed in (torch.manual_seed, np.random.seed, random.seed):
        reseed(0)
    path.write_bytes(pickle.dumps(observe.torch_module(runpy.run_path("case.py", run_name="case"))))


def judge(
    cases: dict[Case, Path],
    programs: Sequence[Path],
    shims: Path | None,
    jobs: int,
    device: str | None = None,
    left_out: str = "",
) -> list[Verdict]:
    """`programs` are the converted cases. `shims` is a folder with the `paddle_shims` that all of them share.

    `left_out` names a part that is not compared.
    """

    def load_paddle() -> None:
        if device:
            simulated, worker = runpy.run_path(str(SIMULATOR))["start"](device), os.getpid()
            os.register_at_fork(after_in_child=lambda: os.getppid() == worker and simulated.adopt())
        importlib.import_module("paddle")
        sys.modules["torch"] = sys.modules["torchvision"] = None  # type: ignore[assignment]
        if shims:
            sys.path.insert(0, str(shims))
            importlib.import_module("paddle_shims.nn.functional")

    results = forked(
        load_paddle,
        functools.partial(_compare, "cuda:1" if device else None, left_out),
        list(zip(cases.values(), programs, strict=True)),
        jobs,
    )
    return list(map(_verdict, cases, programs, results))


def _compare(card: str | None, left_out: str, item: tuple[Path, Path]) -> dict[str, str]:
    reference: dict[str, Any] = pickle.loads(item[0].read_bytes())
    sys.path.insert(0, str(item[1].parent))
    parts = observe.paddle_module(runpy.run_path(str(item[1]), run_name="case"), reference, card)
    return {
        name: str(parts[name]) if isinstance(parts[name], observe.Raised) else observe.difference(wanted, parts[name])
        for name, wanted in reference["parts"].items()
        if name != left_out
    }


def _verdict(case: Case, program: Path, result: Result) -> Verdict:
    finished, parts = result
    text = program.read_text(encoding="utf-8") if program.exists() else ""
    marks = [line.strip() for line in text.splitlines() if any(mark in line for mark in MARKS)]
    # Other names in the state dict are reported, but are not a wrong result.
    state_fault = parts.pop("state_dict") if finished else "not reached"
    faults = [f"{name}: {fault}" for name, fault in parts.items() if fault] if finished else [parts]
    if not faults:
        return Verdict(case, "same", marks[0] if marks else state_fault, not state_fault, bool(marks))
    if marks:
        return Verdict(case, "flagged", marks[0], not state_fault)
    crashed = not finished or observe.Raised.PREFIX in faults[0]
    return Verdict(case, "crash" if crashed else "wrong", faults[0], not state_fault)
