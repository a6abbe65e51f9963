"""The meta device. Its tensors lie on the host, in pages that are reserved and never touched.

The memory itself is the mark, so every view, alias and parameter of such a tensor is on the device too.
While the device is in use, `_patches/meta_device.py` passes the mark on to the results of operators.
"""

from __future__ import annotations

import functools
import math
import mmap
import sys
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .aliases import fresh_body, leave_family
from .patching import original
from .stages import Stage, reach

PLACE = private.general_place(paddle.CPUPlace())  # told from the host's by its identity
# Without the last flag, Linux refuses to reserve more than the machine has.
_OPTIONS = {"flags": mmap.MAP_PRIVATE | 0x4000 * (sys.platform == "linux")} if hasattr(mmap, "MAP_PRIVATE") else {}
SMALL = 1024  # Paddle and the shims keep sizes, bounds and verdicts in small tensors, so those keep their elements
_blocks: weakref.WeakValueDictionary[int, mmap.mmap] = weakref.WeakValueDictionary()  # by address
users: set[object] = set()
_lock = threading.RLock()
switches: list[Callable[[bool], None]] = []


def is_in_use() -> bool:
    return bool(users)


def hold() -> Callable[[], None]:
    """Count the device as in use, until the function that this returns is called."""
    reach(Stage.META)
    user = object()

    def change(apply: Callable[[object], None]) -> None:
        with _lock:
            was_in_use = bool(users)
            apply(user)
            for switch in switches if was_in_use != bool(users) else ():
                switch(not was_in_use)

    change(users.add)
    return functools.partial(change, users.discard)


def _block_of(value: object) -> mmap.mmap | None:
    if not users or not isinstance(value, Tensor) or not issubclass(type(value), Tensor):
        return None
    return _blocks.get(private.start_of_memory(value))


def is_meta(value: object) -> bool:
    return _block_of(value) is not None


def empty(shape: Sequence[int], dtype: Any, start: bytes = b"") -> Tensor:
    width = _width(dtype)
    block = mmap.mmap(-1, max(math.prod(shape), 1) * width, **_OPTIONS)
    block.write(start)
    data = np.frombuffer(block, np.uint8)
    _blocks[data.ctypes.data] = block
    weakref.finalize(block, hold()).atexit = False
    return fresh_body(private.on_memory(data, list(shape), dtype))


@functools.cache
def _width(dtype: Any) -> int:
    return int(original(private.kernels.empty)([0], dtype, paddle.CPUPlace()).element_size())


def blank(tensor: Tensor) -> Tensor:
    """Put a tensor on the device, or give back the pages that an operator has written. It keeps its history."""
    is_small = math.prod(tensor.shape) <= SMALL
    if (block := _block_of(tensor)) is None:
        private.set_body(tensor, empty(tensor.shape, tensor.dtype, tensor.numpy().tobytes() if is_small else b""))
        leave_family(tensor)
    elif len(block) > SMALL * tensor.element_size() and hasattr(block, "madvise"):
        block.madvise(mmap.MADV_DONTNEED)
    return tensor


def like(tensor: Tensor) -> Tensor:
    return empty(tensor.shape, tensor.dtype)


def refuse_reading() -> NotImplementedError:
    return NotImplementedError(
        "a tensor on the meta device has no elements; give it memory with to_empty, or load with assign=True"
    )
