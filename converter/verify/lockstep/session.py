"""One run of `verify`, from copying the trees to the verdict."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..compare import Comparison
from .following import Followed, Pairing
from .repeating import unrepeatable
from .running import Plan, Program
from .verdict import PADDLE, TORCH, Verdict
from .workspace import Workspace

# Names of files hold times, process numbers and measured values.
_NUMBERS = re.compile(r"[0-9a-f]{8,}|\d+")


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
    processes: int = 0  # to start as the ranks of one job
    is_plain: bool = False  # the output of --plain


def verify(request: Request) -> Verdict:
    on_torch = Plan(TORCH, "torch", request.torch_python, request.source)
    with _running(request, on_torch, Plan(PADDLE, "paddle", request.paddle_python, request.output)) as pairing:
        found = pairing.follow(request.runs_on)
        verdict, workspaces = found.verdict, [program.workspace for program in pairing.programs]
        if pairing.have_ended:
            _tell_of_files(verdict, *workspaces)
    if verdict.divergence:
        _check_torch_against_itself(request, on_torch, found)
    if workspaces[1].has_refreshed_shims:
        verdict.notes.append("The output has the shims of an earlier release, so its copy was given the present ones.")
    for path in sorted({path for workspace in workspaces for path in workspace.changed_originals()}):
        verdict.notes.append(f"{path} changed during the run. It was too large to copy, so it was only linked.")
    return verdict


@contextlib.contextmanager
def _running(request: Request, *plans: Plan) -> Iterator[Pairing]:
    trees = [request.source.resolve(), request.output.resolve()]
    with contextlib.ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="torch2paddle-", ignore_cleanup_errors=True)
        folder, programs = Path(stack.enter_context(scratch)).resolve(), []
        for plan in plans:
            workspace = Workspace(folder / plan.name.lower(), plan.tree.resolve(), trees)
            programs.append(Program(plan, workspace, request.command, plan is plans[0], request.processes))
            stack.callback(programs[-1].close)
        blank = Verdict(shlex.join(request.command), request.steps, is_plain=request.is_plain)
        yield stack.enter_context(contextlib.closing(Pairing(programs, request.comparison, request.timeout, blank)))


def _check_torch_against_itself(request: Request, on_torch: Plan, found: Followed) -> None:
    """A second run on torch takes Paddle's part, as far as the divergence."""
    verdict = found.verdict
    assert verdict.divergence
    shorter = dataclasses.replace(request, steps=verdict.divergence.step + 1)
    with _running(shorter, on_torch, on_torch._replace(name=PADDLE)) as pairing:
        again = pairing.follow(until=(found.key, verdict.divergence.event))
        verdict.unrepeatable = unrepeatable(found, again)
    if verdict.unrepeatable:
        verdict.divergence, verdict.rank = None, again.rank
    elif again.verdict.failure:
        verdict.notes.append(
            f"Whether torch agrees with itself is not known: run again, it {again.verdict.failure.cause}"
        )


def _tell_of_files(verdict: Verdict, *workspaces: Workspace) -> None:
    written = [{_NUMBERS.sub("0", name): name for name in workspace.written()} for workspace in workspaces]
    for side, own, other in zip((TORCH, PADDLE), written, written[::-1], strict=True):
        if names := [name for pattern, name in own.items() if pattern not in other]:
            verdict.files[side] = names
