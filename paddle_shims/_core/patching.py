"""Reaching Paddle's own function behind a patch. A patch that calls a shim must not be called by it in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]
ORIGINAL = "_paddle_original"


def original(function: Function) -> Function:
    found: Function = getattr(function, ORIGINAL, function)
    return found
