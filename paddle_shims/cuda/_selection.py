"""Choosing the GPU for a block of code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.devices import card_index, current_index, gpu_index, select
from .._core.settings import set_flags
from .._core.threads import Stack

__all__ = ["_lazy_call", "device", "device_of", "is_bf16_supported", "set_per_process_memory_fraction"]


class device:
    """A negative index, or None, leaves the current device as it is."""

    def __init__(self, device: Any) -> None:
        self.idx = -1 if device is None else gpu_index(device)
        self._previous = Stack()

    def __enter__(self) -> None:
        if self.idx >= 0:
            before = current_index()
            select(self.idx)
            self._previous.items.append(before)

    def __exit__(self, *exception: object) -> None:
        if self.idx >= 0:
            select(self._previous.items.pop())


class device_of(device):
    def __init__(self, obj: Tensor) -> None:
        super().__init__(card_index(obj.place))


def is_bf16_supported(including_emulation: bool = True) -> bool:
    return bool(paddle.cuda.is_available() and paddle.cuda.is_bf16_supported(including_emulation))


def set_per_process_memory_fraction(fraction: float, device: Any = None) -> None:
    if not 0 <= fraction <= 1:
        raise ValueError(f"the fraction must lie between 0 and 1, not {fraction}")
    total = paddle.cuda.get_device_properties(gpu_index(device)).total_memory
    set_flags(gpu_memory_limit_mb=int(total * fraction) >> 20)


def _lazy_call(callable: Callable[[], Any], **kwargs: Any) -> None:
    """torch waits until the GPU is in use. Paddle sets it up on import, or never."""
    if paddle.cuda.is_available():
        callable()
