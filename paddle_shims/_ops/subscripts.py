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

from .. import _private as private
from .._core import indexing
from .._core.aliases import add_view
from .._core.regions import Region, carried, whole_memory, with_history
from .._core.static_links import latest, link
from .._core.tensors import is_eager, is_tensor
from .._core.writing import write
from . import shapes

__all__ = ["indexed", "write_through"]

ViewOf = Callable[..., Any]
# Methods whose calls the converter sends to a shim, which hands them back to an object that is no tensor.
_SHIMS: dict[str, ViewOf] = {name: getattr(shapes, name) for name in ("as_strided", "narrow", "squeeze", "unfold")}
_BROADCASTS = ("broadcast_to", "expand", "expand_as")  # of which Paddle makes a copy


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
@private.force_dynamic  # a view that comes out of a partial graph is a copy
def write_through(base: Any, steps: int = 1) -> Any:
    """`write_through(a)[0].add_(w)` reaches `a` in a static graph too, where a view is a value of its own.

    Through it, `expand` gives a view as torch's does.

    `steps` counts the subscripts and methods between `a` and the view that is written.
    """
    return _Viewing(base, steps) if steps > 1 or is_tensor(base) else base


class _Viewing:
    """Gives the views of an object, linked to it."""

    def __init__(self, base: Any, steps: int) -> None:
        self._base, self._steps = base, steps

    def _onward(self, view: Any) -> Any:
        return write_through(view, self._steps - 1) if self._steps > 1 else view

    @private.force_dynamic
    def __getitem__(self, key: Any) -> Any:
        private.run_eagerly(recursive=True)
        base = self._base  # in a static graph every subscript is linked
        return self._onward(base[indexing.as_key(key) if is_eager(base) else key])

    def __getattr__(self, name: str) -> Any:
        if name in ("T", "mT"):
            return self._viewed(operator.attrgetter(name))
        return functools.partial(self._call, name)

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if name in _BROADCASTS and is_eager(self._base):
            return self._onward(_broadcast(self._base, getattr(self._base.detach(), name)(*args, **kwargs).shape))
        if name in _SHIMS:
            return self._viewed(lambda whole: _SHIMS[name](whole, *args, **kwargs))
        return self._viewed(operator.methodcaller(name, *args, **kwargs))

    @private.force_dynamic
    def _viewed(self, view_of: ViewOf) -> Any:
        private.run_eagerly(recursive=True)
        base = self._base
        view = view_of(base)
        if is_tensor(base) and not is_eager(base) and view is not base:
            link(view, functools.partial(_store_by_position, base, view_of))
        return self._onward(view)


def _broadcast(base: Tensor, shape: list[int]) -> Tensor:
    """A view that shows each element of the base several times."""
    if 0 in shape:
        return shapes.expand(base, shape)
    whole, extra = Region.of(base), len(shape) - base.ndim
    strides = [0] * extra + [
        step * (own == length) for own, step, length in zip(whole.shape, whole.strides, shape[extra:], strict=True)
    ]
    region = whole._replace(shape=list(shape), strides=strides)
    pull_back = functools.partial(carried, source=region, destination=whole)
    return add_view(with_history(region.on(whole_memory(base)), [(base, pull_back)]), base)


def _store_by_position(base: Tensor, view_of: ViewOf, part: Tensor) -> None:
    base = latest(base)
    positions = view_of(indexing.positions_of(base)).flatten()
    changed = paddle.index_put(base.clone().contiguous().flatten(), (positions,), part.clone().contiguous().flatten())
    write(base, changed.reshape_as(base))
