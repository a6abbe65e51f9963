"""Naming the operator and the line of the user's code at which a kernel without a rule was called."""

from __future__ import annotations

import os
import sys
from types import FrameType

import paddle

from .calls import Rule
from .rules import missing

_LIBRARIES = tuple(os.path.dirname(path) + os.sep for path in (paddle.__file__, os.path.dirname(__file__)))


def without_derivative(kernel: str) -> Rule:
    frame: FrameType = sys._getframe(1)
    operator = kernel
    while frame.f_back and frame.f_code.co_filename.startswith(_LIBRARIES):
        operator, frame = _public_name(frame) or operator, frame.f_back
    where = f"{frame.f_code.co_filename}, line {frame.f_lineno}"
    return missing(
        f"`{operator}` at {where} has a first derivative on Paddle, but no higher one (its kernel is `{kernel}`). "
        "Write it with simpler operators."
    )


def _public_name(frame: FrameType) -> str | None:
    """None for helpers, and for the inner functions of decorators."""
    name = frame.f_code.co_name
    if name == "forward" and "self" in frame.f_locals:
        return type(frame.f_locals["self"]).__name__
    is_helper = frame.f_globals["__name__"].rpartition(".")[0].endswith(("._core", "._derivatives"))
    return name if not is_helper and not name.startswith("_") and name in frame.f_globals else None
