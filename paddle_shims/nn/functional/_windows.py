"""The geometry of pooling windows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..._core.spatial import per_axis


class Windows(NamedTuple):
    """Each setting has one entry for each spatial axis."""

    kernel: list[int]
    stride: list[int]
    padding: list[int]
    dilation: list[int]

    def counts(self, shape: Sequence[int], ceil_mode: bool) -> list[int]:
        """The number of windows along each spatial axis. As in torch, none starts behind the input."""
        counts = []
        for axis in range(-len(self.kernel), 0):
            size, stride, padding = shape[axis], self.stride[axis], self.padding[axis]
            room = size + 2 * padding - self.dilation[axis] * (self.kernel[axis] - 1) - 1
            last = min(-(-room // stride), (size + padding - 1) // stride) if ceil_mode else room // stride
            counts.append(last + 1)
        return counts

    def check_fit(self, shape: Sequence[int], ceil_mode: bool) -> None:
        """Paddle would pool what there is."""
        if len(shape) <= len(self.kernel) or min(self.counts(shape, ceil_mode)) < 1:
            raise RuntimeError(f"the input {list(shape)} is too small for the window {self.kernel}")


def windows_of(rank: int, kernel_size: Any, stride: Any, padding: Any, dilation: Any = 1) -> Windows:
    kernel, margins = per_axis(kernel_size, rank), per_axis(padding, rank)
    has_stride = stride is not None and not (isinstance(stride, tuple | list) and len(stride) == 0)
    for axis in range(rank):
        if not 0 <= margins[axis] <= kernel[axis] // 2:
            raise RuntimeError(f"the padding {margins} must lie between 0 and half of the window {kernel}")
    return Windows(kernel, per_axis(stride, rank) if has_stride else kernel, margins, per_axis(dilation, rank))


def for_ranks(function: Callable[..., Any], ranks: Sequence[int] = (1, 2, 3)) -> list[Callable[..., Any]]:
    """`max_pool1d`, `max_pool2d` and `max_pool3d` from a `max_pool` whose first parameter is the rank."""

    def variant(rank: int) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            return function(rank, *args, **kwargs)

        call.__name__ = call.__qualname__ = f"{function.__name__}{rank}d"
        return call

    return [variant(rank) for rank in ranks]
