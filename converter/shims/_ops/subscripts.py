"""What the converter wraps around the object of a subscript where Paddle would silently do something else.

Objects that are not tensors behave as they do without the wrapper.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor
from paddle.jit.marker import force_dynamic
from paddle.jit.sot.psdb import fallback as run_eagerly

from .._core import indexing
from .._core.links import follow, latest, link
from .._core.tensors import is_eager, is_tensor
from .._core.writing import spare_saved_result, unversioned, write
from . import shapes

__all__ = ["indexed", "write_through"]

ViewOf = Callable[..., Any]
# Methods whose calls the converter sends to a shim, which hands them back to an object that is no tensor.
_SHIMS: dict[str, ViewOf] = {name: getattr(shapes, name) for name in ("as_strided", "narrow", "squeeze", "unfold")}
_MAY_COPY = ("contiguous", "flatten", "ravel", "reshape", "reshape_as")


class indexed:
    """Reads a key as torch does: `[[rows, columns]]` as two indices, and `[None, rows]` as a new axis and an index."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def __getitem__(self, key: Any) -> Any:
        if not is_tensor(self.owner):
            return self.owner[key]
        axes, key = indexing.new_axes_first(indexing.as_key(key), self.owner.ndim)
        return (self.owner.unsqueeze(axes) if axes else self.owner)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.owner[indexing.as_key(key) if is_tensor(self.owner) else key] = value


@paddle.jit.not_to_static
@force_dynamic  # a view that comes out of a partial graph is a copy
def write_through(base: Any, steps: int = 1) -> Any:
    """`write_through(a)[0].add_(w)` puts the write into the graph of `a`.

    `steps` counts the subscripts and methods between `a` and the view that is written.
    """
    if is_eager(base) and paddle.is_grad_enabled():
        spare_saved_result(base)
    return _Viewing(base, steps) if steps > 1 or is_tensor(base) else base


class _Viewing:
    """Gives the views of an object, linked to it."""

    def __init__(self, base: Any, steps: int) -> None:
        self._base, self._steps = base, steps

    def _onward(self, view: Any) -> Any:
        return write_through(view, self._steps - 1) if self._steps > 1 else view

    @force_dynamic
    def __getitem__(self, key: Any) -> Any:
        run_eagerly(recursive=True)
        base = self._base
        if not is_eager(base):
            return self._onward(base[key])  # in a static graph every subscript is linked
        key = indexing.normalized(indexing.as_key(key))
        view = base[key]
        if indexing.is_view(key) and view is not base:
            follow(link(view, functools.partial(_store_at, base, key)), base, operator.itemgetter(key))
        return self._onward(view)

    def __getattr__(self, name: str) -> Any:
        if name in ("T", "mT"):
            return self._viewed(name, operator.attrgetter(name))
        return functools.partial(self._call, name)

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if name in _SHIMS:
            return self._viewed(name, lambda whole: _SHIMS[name](whole, *args, **kwargs))
        return self._viewed(name, operator.methodcaller(name, *args, **kwargs))

    @force_dynamic
    def _viewed(self, name: str, view_of: ViewOf) -> Any:
        run_eagerly(recursive=True)
        base = self._base
        if name == "contiguous" and is_eager(base) and not base.is_contiguous():
            return self._onward(base.clone().contiguous())  # Paddle's would change the receiver, and return it
        view = view_of(base)
        if not is_tensor(base) or (name in _MAY_COPY and is_eager(base) and not view._is_shared_buffer_with(base)):
            return self._onward(view)
        if view is not base:
            link(view, functools.partial(_store_by_position, base, view_of))
            if is_eager(base):
                follow(view, base, view_of)
        return self._onward(view)


def _store_at(base: Tensor, key: indexing.Key, part: Tensor) -> None:
    run_eagerly(recursive=True)
    if part._is_shared_buffer_with(base):
        base.data = unversioned(base)  # the elements are there already, and only the history changes
        base[key] = part
    else:
        # The operation that made the part may have saved the old elements.
        changed = base.clone()
        changed[key] = part
        write(base, changed)


def _store_by_position(base: Tensor, view_of: ViewOf, part: Tensor) -> None:
    run_eagerly(recursive=True)
    base = latest(base)
    positions = view_of(indexing.positions_of(base)).flatten()
    changed = paddle.index_put(base.clone().contiguous().flatten(), (positions,), part.clone().contiguous().flatten())
    write(base, changed.reshape_as(base))
