"""`torch2paddle verify SRC OUT -- SCRIPT ARGS...`."""

from __future__ import annotations

import argparse
import math
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from ..errors import UsageError
from ..project.record import Record
from ..project.settings import find_settings
from ..project.tree import RECORD
from ..verify.compare import SINGLE_PRECISION, Comparison
from ..verify.lockstep.page import as_html
from ..verify.lockstep.session import Request, verify
from ..verify.lockstep.wording import as_text

EXIT_DIVERGENCE = 1
EXIT_NO_VERDICT = 3


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="torch2paddle verify",
        usage="%(prog)s SRC OUT [options] -- (SCRIPT | -m MODULE) [ARGS...]",
        description="Run a program in the torch project and in its conversion, with the same weights, batches and "
        "random draws, and name the first place where they differ. Neither folder is changed.",
        epilog="exit status: 0 they agree, 1 they diverge, 2 wrong usage, 3 a crash, a hang, a program that is not "
        "repeatable, or nothing to compare",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", type=Path, metavar="SRC", help="the folder of the torch project")
    add("output", type=Path, metavar="OUT", help="the folder of the converted project")
    add("--steps", type=_at_least(1, int), default=Request.steps, metavar="N",
        help="optimizer steps, or passes of inference, to compare (default: %(default)s)")  # fmt: skip
    add("--rtol", type=_at_least(0, float), metavar="X",
        help=f"relative tolerance; tenfold for gradients and updates (float32: {SINGLE_PRECISION[0]})")  # fmt: skip
    add("--atol", type=_at_least(0, float), metavar="X",
        help=f"absolute tolerance of forward values (float32: {SINGLE_PRECISION[1]})")  # fmt: skip
    add("--timeout", type=_at_least(0.1, float), default=Request.timeout, metavar="SECONDS",
        help="what a side may take for a step, or to start and take the first (default: %(default)s)")  # fmt: skip
    add(
        "--torch-python", default=sys.executable, metavar="PYTHON", help="an interpreter with torch (default: this one)"
    )
    add("--paddle-python", default=sys.executable, metavar="PYTHON", help="one with Paddle (default: this one)")
    add("--nproc-per-node", "--nproc_per_node", type=_at_least(1, int), default=0, metavar="N",
        help="start the script as N ranks, as torchrun does")  # fmt: skip
    add("--report", type=Path, metavar="FILE.html", help="plot both loss curves and the error by layer")
    return parser


def run(arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options, command = build_parser().parse_args(arguments[:split]), arguments[split + 1 :]
    _check_program(command, options.source, options.output)
    if options.report:
        _check_report(options.report)
    request = Request(
        options.source,
        options.output,
        command,
        steps=options.steps,
        timeout=options.timeout,
        comparison=Comparison(rtol=options.rtol, atol=options.atol),
        torch_python=_interpreter(options.torch_python, "--torch-python"),
        paddle_python=_interpreter(options.paddle_python, "--paddle-python"),
        runs_on=bool(options.report),
        processes=options.nproc_per_node,
        is_plain=Record(options.output / RECORD).is_plain or find_settings(options.output.resolve()).plain,
    )
    is_main = threading.current_thread() is threading.main_thread()
    # Unwinding ends both programs and removes their copies.
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler) if is_main else None
    try:
        verdict = verify(request)
        print(as_text(verdict))
        if options.report:
            options.report.write_text(as_html(verdict), encoding="utf-8", errors="backslashreplace")
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(str(error)) from error
    finally:
        if handler is not None:
            signal.signal(signal.SIGTERM, handler)
    return 0 if verdict.agrees else EXIT_DIVERGENCE if verdict.divergence else EXIT_NO_VERDICT


def _at_least(least: float, kind: type) -> Callable[[str], float]:
    def number(text: str) -> float:
        value: float = kind(text)
        if not least <= value < math.inf:
            raise argparse.ArgumentTypeError(f"must be at least {least}, not {text}")
        return value

    return number


def _check_program(command: list[str], source: Path, output: Path) -> None:
    for tree in (source, output):
        if not tree.is_dir():
            raise UsageError(
                f"{tree}: {'not a folder; name the one that holds it' if tree.exists() else 'no such folder'}"
            )
    if source.samefile(output):
        raise UsageError(f"{output}: SRC and OUT are the same folder")
    if not command or command == ["-m"]:
        raise UsageError("name the program after --, as in: torch2paddle verify SRC OUT -- train.py --epochs 1")
    if command[0] == "torchrun" or command[:2] in (["-m", "torch.distributed.run"], ["-m", "torch.distributed.launch"]):
        raise UsageError("leave out the launcher, as in: torch2paddle verify SRC OUT --nproc-per-node 2 -- train.py")
    if command[0] == "-m":
        return
    if Path(command[0]).is_absolute():
        raise UsageError(f"{command[0]}: give the script's path within SRC and OUT, so that each side runs its own")
    for tree in (source, output):
        if not (tree / command[0]).is_file():
            hint = "; leave out the interpreter" if command[0].startswith("python") else ""
            raise UsageError(f"{tree / command[0]}: no such file{hint}")


def _check_report(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{path}: the report is a page, so its name must end in .html")
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"{path}: {'is a folder' if path.is_dir() else 'its folder does not exist'}")


def _interpreter(name: str, option: str) -> str:
    """Links stay unresolved: that is how the interpreter of a virtual environment finds it."""
    found = shutil.which(name) or shutil.which(os.path.join(name, "bin", "python"))
    if found is None:
        raise UsageError(f"{name}: {option} names no interpreter and no environment")
    return os.path.abspath(found)
