"""The switch for higher derivatives, and the errors for those that are missing.

While it is on, a kernel that Paddle cannot differentiate again and again keeps what `_derivatives` needs to do so.
torch2paddle turns it on in modules that use `create_graph`, and so does the first pass that builds a graph.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from .. import _private as private
from .stages import Stage, reach

# Paddle can write the gradients of these in simpler operators, and does so correctly for real numbers. Its own second
# derivative of a sum overruns the memory of an operand that was broadcast.
COMPOSITE = """
    abs add concat cos cumsum divide elementwise_pow erf exp gelu leaky_relu log maximum minimum multiply pow relu roll
    rsqrt sigmoid silu sin softmax sqrt stack subtract
"""
_PADDLES_REFUSAL = re.compile(r"The Op (\w+?)(_double|_triple)?_grad doesn't have any grad")


class _State(threading.local):
    is_on: bool | None = None  # overrules the switch of the process
    failure: Exception | None = None


_state = _State()
_switch = {"on": False}


def is_on() -> bool:
    return _switch["on"] if _state.is_on is None else _state.is_on


def enable_second_derivatives(enabled: bool = True) -> None:
    """From now on, build graphs that can be differentiated any number of times."""
    if enabled:
        reach(Stage.SECOND_DERIVATIVES)
    _switch["on"] = enabled


class switched:
    """The same for a block in this thread."""

    def __init__(self, on: bool) -> None:
        self.on = on

    def __enter__(self) -> None:
        reach(Stage.SECOND_DERIVATIVES)
        self.before, _state.is_on = _state.is_on, self.on

    def __exit__(self, *exception: object) -> None:
        _state.is_on = self.before


@contextmanager
def building_graph(builds: bool) -> Iterator[None]:
    """For a backward pass that builds a graph, or a plain one inside that."""
    if not is_on():
        enable_second_derivatives()
    before = private.use_composite_gradients(builds)
    try:
        yield
    finally:
        private.use_composite_gradients(before)


def refuse(message: str) -> NoReturn:
    """From inside a backward pass. Paddle's engine turns every error into an `OSError`, so this one is kept."""
    _state.failure = NotImplementedError(message)
    raise _state.failure


def too_late(operator: str) -> str:
    return (
        f"`{operator}` cannot be differentiated again, because it ran before higher derivatives were turned on, or in "
        "a static graph. Call `paddle_shims.enable_second_derivatives()` before the forward pass."
    )


def explanation(error: Exception) -> Exception | None:
    """What to raise in place of an error of a backward pass, if that is for want of a derivative."""
    failure, _state.failure = _state.failure, None
    if failure is None and (refusal := _PADDLES_REFUSAL.search(str(error))):
        return NotImplementedError(too_late(refusal[1]))
    return failure
