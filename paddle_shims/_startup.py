"""Importing Paddle: of a release that the shims fit, and without its changes to the process.

This module runs before anything else, so it has to compile on the Pythons that it refuses.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import logging
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from types import ModuleType

OLDEST_PYTHON = (3, 10)
OLDEST_PADDLE = (3, 3, 0)
TESTED_PADDLE = (3, 3, 1)
_PADDLES_LOG_FORMAT = "[%(asctime)-15s] [%(levelname)8s] %(filename)s:%(lineno)s - %(message)s"
# Paddle answers these with a report of a fatal error.
_TAKEN_SIGNALS = ("SIGABRT", "SIGBUS", "SIGFPE", "SIGILL", "SIGSEGV", "SIGTERM")
_LAUNCHER_VARIABLES = {
    "RANK": "PADDLE_GLOBAL_RANK",
    "LOCAL_RANK": "PADDLE_LOCAL_RANK",
    "WORLD_SIZE": "PADDLE_GLOBAL_SIZE",
    "LOCAL_WORLD_SIZE": "PADDLE_LOCAL_SIZE",
}
LAUNCHED = "PADDLE_SHIMS_LAUNCHED"  # a child process keeps what its parent has set since


def start() -> None:
    if sys.version_info[:2] < OLDEST_PYTHON:
        raise _refusal(f"Python {_dotted(OLDEST_PYTHON)} or newer, and this is {_dotted(sys.version_info[:3])}")
    level = logging.WARNING if "paddle" in sys.modules else logging.root.level
    paddle = _imported_paddle()
    _check_release(paddle.__version__)
    if "GLOG_minloglevel" not in os.environ and "GLOG_v" not in os.environ:
        from ._private import log_only_errors

        log_only_errors()  # Paddle's kernels would tell of each promotion of a dtype
    _restore_logging(level)
    _restore_signals(paddle)
    _export_launcher_variables()


@contextlib.contextmanager
def without_collections() -> Iterator[None]:
    """For imports, whose objects all stay: each full search for cycles among them takes longer than the shims do."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()  # into the oldest generation, or they would be searched twice on their way there
            gc.enable()


def _dotted(version: tuple[object, ...]) -> str:
    return ".".join(map(str, version))


def _refusal(need: str) -> ImportError:
    """An error that a program can catch, and that prints as one line if it does not."""
    error, earlier_hook = ImportError(f"paddle_shims needs {need}.", name="paddle_shims"), sys.excepthook
    sys.excepthook = lambda kind, value, trace: earlier_hook(
        kind, *((value.with_traceback(None), None) if value is error else (value, trace))
    )
    error.__suppress_context__ = True
    return error


def _imported_paddle() -> ModuleType:
    warnings.filterwarnings("ignore", "No ccache found", module="paddle")
    return importlib.import_module("paddle")


def _check_release(version: str) -> None:
    release = tuple(map(int, re.findall(r"\d+", version)[:3]))
    if any(release) and release < OLDEST_PADDLE:  # a build from source is numbered 0.0.0
        install = f"pip install paddlepaddle=={_dotted(TESTED_PADDLE)}"
        raise _refusal(f"Paddle {_dotted(OLDEST_PADDLE)} or newer, and this is {version}: {install}")
    if release > TESTED_PADDLE or not any(release):
        message = f"paddle_shims is tested up to Paddle {_dotted(TESTED_PADDLE)}, and this is {version}."
        warnings.warn(message, stacklevel=1)


def _restore_logging(level: int) -> None:
    """Paddle gives a root logger that has no handler one of its own, after which `basicConfig` does nothing."""
    root = logging.root
    for handler in list(root.handlers):
        if getattr(handler.formatter, "_fmt", None) == _PADDLES_LOG_FORMAT:
            root.removeHandler(handler)
            if root.level == logging.INFO:
                root.setLevel(level)
    root.propagate = True


def _restore_signals(paddle: ModuleType) -> None:
    paddle.disable_signal_handler()
    if threading.current_thread() is threading.main_thread():
        for number in (getattr(signal, name) for name in _TAKEN_SIGNALS if hasattr(signal, name)):
            if (handler := signal.getsignal(number)) not in (None, signal.SIG_DFL):
                signal.signal(number, handler)  # Python still knows the program's own, which Paddle had replaced
    if (faults := sys.modules.get("faulthandler")) and faults.is_enabled() and sys.__stderr__:
        faults.disable()
        faults.enable(sys.__stderr__)


def _export_launcher_variables() -> None:
    """Under `paddle.distributed.launch`, the variables that scripts written for torchrun read."""
    environment = os.environ
    if LAUNCHED in environment or not all(
        name in environment for name in ("PADDLE_MASTER", *_LAUNCHER_VARIABLES.values())
    ):
        return
    environment.update({name: environment[source] for name, source in _LAUNCHER_VARIABLES.items()})
    environment["GROUP_RANK"] = str(int(environment["RANK"]) // int(environment["LOCAL_WORLD_SIZE"]))
    environment["MASTER_ADDR"], _, environment["MASTER_PORT"] = environment["PADDLE_MASTER"].rpartition(":")
    environment[LAUNCHED] = "1"
