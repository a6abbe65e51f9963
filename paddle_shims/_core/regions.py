"""A view as a region of memory: showing it on other memory, and carrying gradients between it and its base."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import paddle
from paddle import Tensor

from .. import _private as private
from .aliases import fresh_body
from .custom_nodes import CustomNode
from .dtypes import DType
from .tensors import is_tracked

PullBack = Callable[[Tensor], Tensor]


class Region(NamedTuple):
    shape: list[int]
    strides: list[int]
    start: int  # in bytes, as `width` is
    width: int
    dtype: DType

    @classmethod
    def of(cls, tensor: Tensor) -> Region:
        return cls(list(tensor.shape), tensor.strides, tensor.offset, tensor.element_size(), tensor.dtype)

    @property
    def end(self) -> int:
        last = sum((length - 1) * stride for length, stride in zip(self.shape, self.strides, strict=True))
        return self.start + (last + 1) * self.width

    def may_meet(self, other: Region) -> bool:
        return self.start < other.end and other.start < self.end

    def shows_an_element_twice(self) -> bool:
        reach = 0
        for stride, length in sorted(zip(self.strides, self.shape, strict=True)):
            if length > 1 and stride <= reach:
                return True
            reach += (length - 1) * stride
        return False

    def on(self, memory: Tensor) -> Tensor:
        """This region of a vector without a gradient."""
        if memory.dtype is not self.dtype:
            memory = private.kernels.view_dtype(memory, self.dtype)
        view = private.kernels.as_strided(memory, self.shape or [1], self.strides or [1], self.start)
        return view if self.shape else private.kernels.squeeze(view, [0])


def whole_memory(tensor: Tensor) -> Tensor:
    """Every element of the memory that a tensor shows a part of, as a vector without a gradient."""
    count = private.memory_size(tensor) // tensor.element_size()
    return private.kernels.as_strided(private.detached(tensor), [count], [1], 0)


def strided_positions(size: list[int], stride: list[int], offset: int) -> Tensor:
    """The place in memory of each element of a strided view."""
    positions = paddle.full([], offset, "int64")
    for length, step in zip(size, stride, strict=True):
        positions = positions.unsqueeze(-1) + paddle.arange(length) * step
    return positions


def _scattered(values: Tensor, region: Region, other: Region) -> Tensor:
    """Memory for both regions that is zero but for the values."""
    widest = max(region.width, other.width)
    count = -(-max(region.end, other.end) // widest) * widest // region.width
    memory = private.kernels.full([count], 0, region.dtype, values.place)
    if not region.shows_an_element_twice():
        private.kernels.assign_out_(values.detach(), region.on(memory))
        return memory
    positions = strided_positions(region.shape, region.strides, region.start // region.width)
    return paddle.index_add(memory, positions.flatten(), 0, values.detach().flatten())


def carried(values: Tensor, source: Region, destination: Region) -> Tensor:
    """What `destination` shows of values that are laid into `source`, with zeros elsewhere."""
    result = destination.on(_scattered(values, source, destination)).contiguous()
    return with_history(result, [(values, lambda gradient: carried(gradient, destination, source))])


def blanked(values: Tensor, whole: Region, part: Region) -> Tensor:
    """The values of `whole`, with zeros in `part`."""
    memory = _scattered(values, whole, part)
    private.kernels.assign_out_(private.kernels.full(part.shape, 0, part.dtype, values.place), part.on(memory))
    return with_history(whole.on(memory).contiguous(), [(values, lambda gradient: blanked(gradient, whole, part))])


def with_history(result: Tensor, sources: Sequence[tuple[Tensor, PullBack]]) -> Tensor:
    """A tensor on the memory of `result` that is linear in the sources, each with the function for its gradient."""
    if not (sources := [source for source in sources if is_tracked(source[0])]):
        return result
    tensors, pull_backs = map(list, zip(*sources, strict=True))
    return _Linear.run(lambda: fresh_body(result), pull_backs, tensors)


class _Linear(CustomNode):
    """The tensors come as one list: of separate ones, `paddle.grad` refuses the gradients that it has no use for."""

    @staticmethod
    def forward(ctx: Any, result: Callable[[], Tensor], pull_backs: list[PullBack], tensors: list[Tensor]) -> Tensor:
        ctx.pull_backs = pull_backs
        return result()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[list[Tensor]]:
        return ([pull_back(gradient) for pull_back in ctx.pull_backs],)
