"""Which of Paddle's errors stand for torch's `RuntimeError`."""

from __future__ import annotations

import re
import sys
import traceback

__all__ = ["runtime_errors"]

_FROM_A_KERNEL = re.compile(r"\((InvalidArgument|PreconditionNotMet|External|Fatal)\)|ResourceExhausted")


def runtime_errors() -> tuple[type[BaseException], ...]:
    """For an `except` clause: `RuntimeError`, and the class of the current error if it is Paddle's word for one."""
    error = sys.exc_info()[1]
    if error is None or not _is_paddles(error):
        return (RuntimeError,)
    if isinstance(error, MemoryError) and "out of memory" not in str(error):
        error.args = (f"out of memory: {error}",)  # the words that handlers look for
    return RuntimeError, type(error)


def _is_paddles(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or _FROM_A_KERNEL.search(str(error)):
        return True
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    return isinstance(error, ValueError | AssertionError) and "".join(modules[-1:]).startswith("paddle.")
