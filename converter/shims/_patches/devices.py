"""Questions about the GPU that torch answers on a machine without one, and seeds of either sign."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .._core.devices import gpu_index
from .._core.patching import original, rescue
from .._core.random import unsigned


def _without_gpu(name: str, answer: int | None) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        return original(getattr(paddle.cuda, name))(*args, **kwargs) if paddle.cuda.is_available() else answer

    return call


def _set_device(device: Any) -> None:
    """A negative index selects nothing."""
    if (index := gpu_index(device)) >= 0:
        paddle.set_device(f"gpu:{index}")


def _seed(seed: Any) -> Any:
    return original(paddle.seed)(unsigned(seed))


for _name in ("memory_allocated", "max_memory_allocated", "memory_reserved", "max_memory_reserved"):
    rescue(_name, _without_gpu(_name, 0), [paddle.cuda])
rescue("empty_cache", _without_gpu("empty_cache", None), [paddle.cuda])
rescue("set_device", _set_device, [paddle.cuda])
rescue("seed", _seed, [paddle])
