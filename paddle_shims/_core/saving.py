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
_NOTHING = paddle.empty([0], device="cpu")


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


class Kept:
    """An operand with its history. Its elements go through the hooks, so that checkpointing can drop them."""

    def __init__(self, tensor: Tensor, with_elements: bool) -> None:
        self.shape, self.dtype, self.place = tensor.shape, tensor.dtype, tensor.place
        self._version, self._tensor = tensor.inplace_version, as_it_is_now(tensor)
        self._read: Callable[[], Tensor] | None = None
        if self._tensor is not tensor and (not with_elements or is_hooked()):
            self._read = _pack(private.detached(tensor)) if with_elements else None
            private.set_body(self._tensor, _NOTHING)

    def zeros(self) -> Tensor:
        return private.kernels.full(self.shape, 0, self.dtype, self.place)

    def tensor(self, stand_in: Tensor | None = None) -> Tensor:
        """`stand_in` is shown in place of elements that were not kept."""
        tensor = self._tensor
        if private.shares_body(tensor, _NOTHING):
            tensor = private.twin(tensor)
            private.set_body(tensor, self._read() if self._read else stand_in)
        elif stand_in is None and tensor.inplace_version > self._version:
            raise RuntimeError("a tensor that was saved for the backward pass has been changed in place since")
        return tensor


def _pack(tensor: Tensor) -> Callable[[], Tensor]:
    pack, unpack = _hooks.items[-1] if _hooks.items else (private.detached, private.detached)
    packed = pack(tensor)
    return lambda: unpack(packed)


def _unpack(read: Callable[[], Tensor]) -> Tensor:
    return read()
