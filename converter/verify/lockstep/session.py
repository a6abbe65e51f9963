"""One run of `verify`, from copying the trees to the verdict."""

from __future__ import annotations

import contextlib
import shlex
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..compare import Comparison
from .side import Side, SideFailed
from .verdict import PADDLE, TORCH, Diverged, Failure, Verdict
from .walking import Walk
from .workspace import Workspace


@dataclass(frozen=True)
class Request:
    """`command` is what would follow `python`. With `runs_on`, both sides finish their steps after a divergence."""

    source: Path
    output: Path
    command: Sequence[str]
    steps: int = 10
    timeout: float = 600
    comparison: Comparison = Comparison()
    torch_python: str = sys.executable
    paddle_python: str = sys.executable
    runs_on: bool = False


def verify(request: Request) -> Verdict:
    verdict = Verdict(shlex.join(request.command), request.steps)
    trees = [request.source.resolve(), request.output.resolve()]
    plans = ((TORCH, request.torch_python, request.source), (PADDLE, request.paddle_python, request.output))
    with contextlib.ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="torch2paddle-", ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(scratch)).resolve()
        workspaces, sides = [], []
        for name, python, tree in plans:
            workspaces.append(Workspace(folder / name.lower(), tree.resolve(), trees))
            sides.append(Side(name, python, tree, workspaces[-1], request.command, request.timeout))
            stack.callback(sides[-1].close)
        walk = Walk(sides[0], sides[1], request.comparison, verdict)
        try:
            walk.run()
        except Diverged as found:
            verdict.divergence = found.divergence
            if request.runs_on:
                walk.run_apart()
        except SideFailed as failed:
            verdict.failure = Failure(
                failed.side.name, verdict.steps + 1, failed.cause, failed.line, failed.side.output()
            )
    for path in sorted({path for workspace in workspaces for path in workspace.changed_originals()}):
        verdict.notes.append(f"{path} changed during the run. It was too large to copy, so it was only linked.")
    return verdict
