"""A way around Paddle's general broadcasting on the host, which takes ten times as long as expanding first.

Paddle is fast only where the smaller operand matches one run of the larger one's axes.
"""

from __future__ import annotations

import functools
import math

import numpy as np
from paddle import Tensor

from .._private import eager_kernels, holds_dense_memory, memory_size
from .ordinary import is_ordinary, is_single
from .patching import Function

Shape = tuple[int, ...]
_Step = tuple[Function, list[int]] | None  # a kernel that prepares an operand, and the shape that it gives
# Below these, the steps cost more than they save.
_FEWEST_BYTES, _FEWEST_ELEMENTS, _SHORTEST_ROW = 4096, 2048, 4
_HIGHEST_RANK = 6


def broadcast_call(kernel: Function, x: Tensor, y: Tensor) -> Tensor:
    """`kernel(x, y)`, for an elementwise kernel and operands of two shapes."""
    is_large = holds_dense_memory(x) and holds_dense_memory(y) and memory_size(x) + memory_size(y) > _FEWEST_BYTES
    if is_large and (steps := _steps(tuple(x.shape), tuple(y.shape))) and is_ordinary(x) and is_single(y):
        x, y = (step[0](operand, step[1]) if step else operand for step, operand in zip(steps, (x, y), strict=True))
    return kernel(x, y)


def _matches_a_run(small: Shape, large: Shape) -> bool:
    start = len(large) - len(small)
    while small and small[-1] == 1:
        small = small[:-1]
    return start >= 0 and small == large[start : start + len(small)]


@functools.lru_cache(1024)
def _steps(first: Shape, second: Shape) -> tuple[_Step, _Step] | None:
    try:
        whole = np.broadcast_shapes(first, second)
    except ValueError:  # which Paddle reports
        return None
    if math.prod(whole) < _FEWEST_ELEMENTS or whole[-1] < _SHORTEST_ROW or len(whole) > _HIGHEST_RANK:
        return None
    if whole in (first, second):
        small = second if first == whole else first
        if _matches_a_run(small, whole) and (first == whole or len(small) < len(whole)):
            return None
        trimmed = small[next((axis for axis, length in enumerate(small) if length > 1), len(small)) :]
        # A view, as of a scale for each channel. A graph would keep an expanded copy.
        if len(trimmed) < len(small) and trimmed[-1:] in ((), (1,)) and _matches_a_run(trimmed, whole):
            view = eager_kernels.reshape, list(trimmed)
            return (None, view) if first == whole else (view, None)
    expansion = eager_kernels.expand, list(whole)
    return None if first == whole else expansion, None if second == whole else expansion
