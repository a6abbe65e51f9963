"""What a custom backward or a recomputation keeps of a tensor, and hooks on all that a graph saves."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .threads import Stack

_lock = threading.Lock()
_open_blocks = 0  # of all threads: Paddle has one pair of hooks for the whole process
_hooks = Stack()


def as_it_is_now(value: Any) -> Any:
    """A later write gives a tensor object other memory and history, which may lead back to what keeps it."""
    if type(value) is not Tensor or (value.is_leaf and not value.stop_gradient):
        return value
    twin = private.twin(value)
    vars(twin).update({name: item for name, item in vars(value).items() if not name.startswith("_")})
    return twin


@contextmanager
def saving_through(pack: Callable[[Tensor], Any], unpack: Callable[[Any], Tensor]) -> Iterator[None]:
    """As Paddle's `saved_tensors_hooks`, but for this thread alone, and blocks can nest."""
    global _open_blocks
    hooks = paddle.autograd.saved_tensors_hooks(_pack, _unpack)
    with _lock:
        if not _open_blocks:
            hooks.__enter__()
        _open_blocks += 1
    _hooks.items.append((pack, unpack))
    try:
        yield
    finally:
        _hooks.items.pop()
        with _lock:
            _open_blocks -= 1
            if not _open_blocks:
                hooks.__exit__()


def is_hooked() -> bool:
    return bool(_hooks.items)


def _pack(tensor: Tensor) -> Callable[[], Tensor]:
    pack, unpack = _hooks.items[-1] if _hooks.items else (private.detached, private.detached)
    packed = pack(tensor)
    return lambda: unpack(packed)


def _unpack(read: Callable[[], Tensor]) -> Tensor:
    return read()
