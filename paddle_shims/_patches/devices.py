"""Questions about the GPU that torch answers on a machine without one, and seeds of either sign."""

from __future__ import annotations

from typing import Any

import paddle

from .._core.devices import gpu_index
from .._core.patching import original
from .._core.random import unsigned
from .deciding import argument
from .registry import divert


def _has_no_gpu(data: Any, args: Any, kwargs: Any) -> bool:
    return not paddle.cuda.is_available()


def _set_device(device: Any) -> None:
    """A negative index selects nothing."""
    if (index := gpu_index(device)) >= 0:
        paddle.set_device(f"gpu:{index}")


def _is_in_torchs_words(data: Any, args: Any, kwargs: Any) -> bool:
    device = argument(args, kwargs, 0, "device")
    return str(device).startswith("cuda") or (isinstance(device, int) and device < 0)


def _is_signed(data: Any, args: Any, kwargs: Any) -> bool:
    seed = argument(args, kwargs, 0, "seed")
    return isinstance(seed, float) or (isinstance(seed, int) and seed < 0)


for _name in ("memory_allocated", "max_memory_allocated", "memory_reserved", "max_memory_reserved"):
    divert(_name, lambda device=None: 0, _has_no_gpu, owners=[paddle.cuda], data=None)
divert("empty_cache", lambda: None, _has_no_gpu, owners=[paddle.cuda])
divert("set_device", _set_device, _is_in_torchs_words, owners=[paddle.cuda], data=0)
divert("seed", lambda seed: original(paddle.seed)(unsigned(seed)), _is_signed, owners=[paddle], data=0)
