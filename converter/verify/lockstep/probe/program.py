"""Set the probe up, and run the user's program as Python would."""

from __future__ import annotations

import faulthandler
import importlib
import json
import multiprocessing.spawn
import os
import runpy
import signal
import sys
import traceback
from types import ModuleType
from typing import Any

from . import guard, places, ranks, seeding
from .link import Link
from .patches import when_imported, wrap
from .recorder import Recorder


def main(settings: str, command: list[str]) -> None:
    link = Link.of_standard_streams()
    recorder = _prepare(settings, link)
    try:
        _run(command)
    except SystemExit as request:
        if request.code not in (None, 0):
            _report_failure(link, request, f"it exited with {request.code!r}")
    except BaseException as error:
        _print_traceback(error)
        _report_failure(link, error, f"{type(error).__name__}: {error}")
    recorder.finish()


def prepare_child(settings: str) -> None:
    """A spawned process draws as its parent does. It reports nothing, unless it becomes a rank."""
    _prepare(settings, Link())


class _ChildSetUp:
    """Unpickling it prepares a spawned process."""

    def __init__(self, settings: str) -> None:
        self.settings = settings

    def __reduce__(self) -> tuple[Any, ...]:
        launcher = os.path.join(os.path.dirname(__file__), "launch.py")
        return eval, (f"__import__('runpy').run_path({launcher!r}, {vars(self)!r}, '__spawned__') and None",)


def _prepare(settings: str, link: Link) -> Recorder:
    options = json.loads(settings)
    name: str = options["framework"]
    faulthandler.enable()
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1, all_threads=False)  # to show where a program hangs
    places.set_project(options["tree"])
    guard.install(options["workspace"], options["protected"])
    seeding.install(options["twister"])
    recorder = Recorder(link, options["is_reference"])
    when_imported(name, lambda _: _probe_module(f"{name}_draws").install())
    when_imported(name, lambda _: recorder.attach(_probe_module(f"on_{name}")))
    ranks.install(link, recorder, options["meeting"], options["port"])
    wrap(multiprocessing.spawn, "get_preparation_data", lambda own, name: own(name) | {"probe": _ChildSetUp(settings)})
    return recorder


def _probe_module(name: str) -> ModuleType:
    return importlib.import_module(f".{name}", __package__)


def _run(command: list[str]) -> None:
    if command[0] == "-m":
        sys.argv = command[1:]
        sys.path.insert(0, os.getcwd())
        runpy.run_module(command[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = command
        sys.path.insert(0, os.path.dirname(os.path.abspath(command[0])))
        runpy.run_path(os.path.abspath(command[0]), run_name="__main__")


def _print_traceback(error: BaseException) -> None:
    """As Python would print it without the probe."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not places.is_probe(frame.filename) and "runpy" not in frame.filename
    ]
    print("".join(report.format()), end="", file=sys.stderr)


def _report_failure(link: Link, error: BaseException, cause: str) -> None:
    frames = reversed(list(traceback.walk_tb(error.__traceback__)))
    place = next(filter(None, (places.place_of(frame.f_code.co_filename, line) for frame, line in frames)), None)
    link.stop_with({"kind": "crash", "cause": cause, "place": place})
