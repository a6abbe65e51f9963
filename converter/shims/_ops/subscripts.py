"""What the converter wraps around the object of a subscript where Paddle would silently do something else.

Objects that are not tensors behave as they do without the wrapper.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core import indexing
from .._core.tensors import is_eager, is_tensor, is_tracked

__all__ = ["indexed", "write_through"]


class indexed:
    """`indexed(x)[[rows, columns]]` reads the list as torch does: as a tuple of indices, not as one."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def _key(self, key: Any) -> Any:
        return indexing.as_key(key) if is_tensor(self.owner) else key

    def __getitem__(self, key: Any) -> Any:
        return self.owner[self._key(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.owner[self._key(key)] = value


class _Part(Tensor):
    """A part of a tensor that is stored back, with its gradient history, after each change."""

    store: Callable[[Tensor], None]

    def __getattribute__(self, name: str) -> Any:
        member = super().__getattribute__(name)
        if name.endswith("_") and not name.startswith("_"):
            return functools.partial(_change, self, member)
        return member

    def __setitem__(self, key: Any, value: Any) -> None:
        _change(self, super().__setitem__, key, value)


def _change(part: _Part, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    shape = part.shape
    result = method(*args, **kwargs)
    if not part.stop_gradient and part.shape == shape:
        part.store(part)
    return result


def _part(view: Tensor, store: Callable[[Tensor], None]) -> Tensor:
    # A copy leaves the base as it is until it is stored; without a gradient the view itself does the work.
    part = _Part()
    Tensor.reconstruct_from_(part, view.clone() if is_tracked(view) else view)
    part.store = store
    return part


class write_through:
    """`write_through(a)[0].add_(w)` and `write_through(a).view(-1)[i] = w` put the write into the graph of `a`."""

    def __init__(self, base: Any) -> None:
        object.__setattr__(self, "base", base)

    def __getitem__(self, key: Any) -> Any:
        base = object.__getattribute__(self, "base")
        if not _is_recorded(base) or not indexing.is_view(indexing.normalized(indexing.as_key(key))):
            return base[key]
        return _part(base[key], functools.partial(base.__setitem__, key))

    def __getattribute__(self, name: str) -> Any:
        base = object.__getattribute__(self, "base")
        member = getattr(base, name)
        if not _is_recorded(base):
            return member
        if is_tensor(member):
            return _viewed(base, lambda tensor: getattr(tensor, name))
        return lambda *args, **kwargs: _viewed(base, lambda tensor: getattr(tensor, name)(*args, **kwargs))


def _is_recorded(base: Any) -> bool:
    return is_eager(base) and paddle.is_grad_enabled()


def _viewed(base: Tensor, view_of: Callable[[Tensor], Tensor]) -> Tensor:
    view = view_of(base)
    if view is base or not view._is_shared_buffer_with(base):
        return view

    def store(part: Tensor) -> None:
        positions = view_of(indexing.positions_of(base)).flatten()
        base[...] = paddle.index_put(base.flatten(), (positions,), part.flatten()).reshape(base.shape)

    return _part(view, store)
