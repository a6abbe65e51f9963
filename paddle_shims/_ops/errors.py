"""Which of Paddle's errors stand for torch's `RuntimeError`."""

from __future__ import annotations

import re
import sys
import traceback
from typing import Any

__all__ = ["error_classes", "runtime_errors"]

_FROM_A_KERNEL = re.compile(r"\((InvalidArgument|PreconditionNotMet|External|Fatal)\)|ResourceExhausted")


def runtime_errors(classes: Any = RuntimeError) -> tuple[Any, ...]:
    """For an `except` clause: the classes, and that of the current error if it is Paddle's word for one of them."""
    error, listed = sys.exc_info()[1], _listed(classes)
    return (*listed, type(error)) if RuntimeError in listed and _is_paddles(error) else listed


def error_classes(classes: Any = RuntimeError) -> Any:
    """The same for `isinstance`, `contextlib.suppress` and their kin, which ask a class about an error."""
    listed = _listed(classes)
    return (*listed, _PaddlesError) if RuntimeError in listed else classes


class _Recognising(type):
    def __instancecheck__(cls, error: object) -> bool:
        return _is_paddles(error)

    def __subclasscheck__(cls, kind: type) -> bool:
        """A context manager asks about the class of the error that it is leaving with."""
        error = sys.exc_info()[1]
        return kind is type(error) and _is_paddles(error)


class _PaddlesError(RuntimeError, metaclass=_Recognising):
    pass


def _listed(classes: Any) -> tuple[Any, ...]:
    return tuple(one for item in classes for one in _listed(item)) if isinstance(classes, tuple | list) else (classes,)


def _is_paddles(error: object) -> bool:
    if not isinstance(error, Exception):
        return False
    if isinstance(error, MemoryError):
        if "out of memory" not in str(error):
            error.args = (f"out of memory: {error}",)  # the words that handlers look for
        return True
    if _FROM_A_KERNEL.search(str(error)):
        return True
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    return isinstance(error, ValueError | AssertionError) and "".join(modules[-1:]).startswith("paddle.")
