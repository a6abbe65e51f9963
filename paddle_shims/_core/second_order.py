"""The switch for second derivatives.

Many of Paddle's fused operators have none. While the switch is on, they are computed from operators that do,
with the same results at a higher cost. torch2paddle turns it on in projects that use `create_graph`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from .stages import Stage, reach
from .threads import Stack

_switch = {"on": False}
_blocks = Stack()


def is_on() -> bool:
    return _switch["on"] or bool(_blocks.items)


def enable_second_derivatives(enabled: bool = True) -> None:
    """From now on, build graphs that can be differentiated twice."""
    if enabled:
        reach(Stage.SECOND_DERIVATIVES)
    _switch["on"] = enabled


@contextmanager
def composed_operators() -> Iterator[None]:
    """The same for a block in this thread."""
    reach(Stage.SECOND_DERIVATIVES)
    _blocks.items.append(None)
    try:
        yield
    finally:
        _blocks.items.pop()
