"""The switch for second derivatives.

Many of Paddle's fused operators have none. While the switch is on, they are computed from operators that do,
with the same results at a higher cost. torch2paddle turns it on in projects that use `create_graph`.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import contextmanager

_switch = {"on": False}


def is_on() -> bool:
    return _switch["on"]


def enable_second_derivatives(enabled: bool = True) -> None:
    """From now on, build graphs that can be differentiated twice."""
    if enabled:
        importlib.import_module(".composed", __package__)
    _switch["on"] = enabled


@contextmanager
def composed_operators() -> Iterator[None]:
    was_on = is_on()
    enable_second_derivatives()
    try:
        yield
    finally:
        enable_second_derivatives(was_on)
