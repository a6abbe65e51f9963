"""`torch2paddle install REQUIREMENT... | -r FILE`."""

from __future__ import annotations

import argparse
import shlex
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from ..errors import InstallError, UsageError
from ..install.distributions import CONVERSION_RECORD
from ..install.environment import Environment
from ..install.installer import WHEEL_LIST, Installer, Outcome
from ..install.request import add_shared_options, read_request
from ..project.settings import find_settings
from ..report.terminal import ProgressBar, printable
from .arguments import process_count
from .tuning import tuned_for_converting

_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="torch2paddle install",
        description="Install libraries for Paddle. pip fetches them, without torch or CUDA, and each one that uses "
        "torch is converted. The shims are installed too, and Paddle if it is missing.",
        epilog="exit status: 0 all is installed, 1 something is not, 2 wrong usage",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("requirements", nargs="*", metavar="REQUIREMENT", help="a name with versions and extras, a path or a URL")
    add("--python", default=sys.executable, help="the interpreter or environment to install for (default: this one)")
    add("--wheels", type=Path, metavar="DIR", help="install nothing, and write all the wheels to this folder")
    add("-U", "--upgrade", action="store_true", help="take the newest release of what is named")
    add("--no-deps", action="store_true", help="leave out the dependencies")
    add("--force", action="store_true", help="install even where torch is, or into the system's Python")
    add("-j", "--jobs", type=process_count, default=0, metavar="N", help="processes (default: all cores)")
    add("-q", "--quiet", action="store_true", help="print only what went wrong")
    add_shared_options(parser)
    return parser


def run(arguments: list[str]) -> int:
    parser = build_parser()
    options = parser.parse_intermixed_args(arguments)
    if options.wheels and options.wheels.exists() and not options.wheels.is_dir():
        raise UsageError(f"{options.wheels}: this is not a folder")
    request = read_request(options.requirements, options)
    environment = Environment.of(options.python)
    if not options.wheels:
        environment.check_fit(options.force)

    def tell(line: str) -> None:
        if not options.quiet:
            print(printable(line), flush=True)

    progress = ProgressBar(sys.stderr) if sys.stderr.isatty() and not options.quiet else None
    paddle = find_settings(Path.cwd()).paddle_requirement
    installer = Installer(
        environment, request, paddle, tell, progress, options.jobs, options.upgrade, not options.no_deps
    )
    handlers = {
        number: signal.signal(number, _terminate) for number in _ENDING if signal.getsignal(number) is signal.SIG_DFL
    }
    try:
        with tuned_for_converting():
            outcome = installer.write_wheels(options.wheels) if options.wheels else installer.install()
    except (InstallError, OSError) as error:
        lines = f"torch2paddle: error: {error}\nNothing was installed.".splitlines()
        print(*map(printable, lines), sep="\n", file=sys.stderr)
        return 1
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    for line in _summary(outcome, options.wheels):
        tell(line)
    problems = list(_problems(outcome))
    sys.stderr.writelines(f"{printable(line)}\n" for line in problems)
    return 1 if problems else 0


def _terminate(number: int, frame: object) -> NoReturn:
    raise SystemExit(128 + number)


def _summary(outcome: Outcome, folder: Path | None) -> Iterator[str]:
    yield from outcome.notes
    for wheel in outcome.wheels:
        if record := wheel.conversion:
            marks = f"; marks: {len(record['marks'])}, listed in {wheel.info_folder}/{CONVERSION_RECORD}"
            yield f"{wheel}: files converted: {record['converted_files']}{marks if record['marks'] else ''}"
    pins = " ".join(sorted(wheel.pin for wheel in outcome.wheels))
    if folder:
        yield f"Wrote {pins}"
        yield f"To install them: pip install -r {shlex.quote(str(folder / WHEEL_LIST))}"
    else:
        yield f"Installed {pins}" if pins else "There is nothing new to install."


def _problems(outcome: Outcome) -> Iterator[str]:
    for name, advice in outcome.refused.items():
        yield f"{name} is not available on Paddle. {advice}"
    for wheel in outcome.wheels:
        yield from (f"{wheel} has a file that is not converted: {line}" for line in wheel.conversion.get("failed", ()))
