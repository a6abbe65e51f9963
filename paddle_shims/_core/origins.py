"""Two facts about the operator that made a tensor, in which Paddle's backward pass differs from torch's.

The patch of that operator states the fact on its result.
"""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from .aliases import base_of, family_of


def _is_in_graph(value: Any) -> bool:
    return type(value) is Tensor and not value.stop_gradient


def read_by_its_producer(result: Any) -> Any:
    """Only Paddle's backward reads this result, so it must not see a write through `.data`."""
    if _is_in_graph(result):
        family_of(result).is_read_by_its_producer = True
    return result


def rectified(result: Any) -> Any:
    """torch drops the gradient at the zeros of this result. Paddle multiplies it by zero, which keeps a NaN."""
    if _is_in_graph(result):
        result._is_rectified = True
    return result


def is_rectified(value: Any) -> bool:
    if type(value) is not Tensor or value.stop_gradient:
        return False
    if hasattr(value, "_is_rectified"):
        return True
    return hasattr(getattr(value, "_view_of", None), "_is_rectified") and base_of(value) is not value


def inherit(target: Tensor, value: Tensor) -> None:
    """After `value` has been written to `target`."""
    for tensor in (target, base_of(target)):
        vars(tensor).pop("_is_rectified", None)
    if is_rectified(value):
        rectified(target)
    if getattr(getattr(value, "_family", None), "is_read_by_its_producer", False):
        read_by_its_producer(target)
