"""The `torch2paddle` command."""

from __future__ import annotations

import importlib
import io
import os
import sys
from collections.abc import Sequence

from ..errors import UsageError

EXIT_USAGE = 2
EXIT_INTERRUPTED = 130
# Each command is the module of that name here, with `run(arguments) -> int`. Only the one asked for is imported.
COMMANDS: dict[str, str] = {
    "explain": "show what a torch name becomes and why, or what a diagnostic code means",
    "install": "install libraries that are built on torch, converted, as pip would",
    "run": "start a converted script in several processes, with the options of torchrun",
    "verify": "run a program on both frameworks, and name the first place where they differ",
    "weights": "convert a checkpoint",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0: nothing is left to do. 1: marks remain, or a file was not converted. 2: wrong usage."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    command = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "convert"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # paths need not fit the terminal's encoding
    try:
        status: int = importlib.import_module(f".{command}", __name__).run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except UsageError as error:
        print(f"torch2paddle: error: {error}", file=sys.stderr)
        return EXIT_USAGE
