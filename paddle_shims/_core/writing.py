"""Changing a tensor in place. Every write of converted code goes through `write`, `update` or `change`.

Paddle's backward pass reads memory that torch's does not, such as the result of a division, so memory that a graph
may have saved is never overwritten. The tensor and all its aliases move to a copy instead, and the write goes there.
The base of a view, and its other views, then get the history of the write.

Memory that is *anchored*, such as a parameter's, cannot move. It is overwritten, and Paddle raises in the backward
pass if it needs the old elements.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._private import eager_tracer, has_memory, holds_dense_memory, shares_memory
from . import aliases, meta, origins, regions
from .aliases import base_of, family_of, shows_same_memory
from .devices import gpu_count
from .dtypes import cast, category
from .moving import beside
from .regions import Region
from .static_links import succeed
from .tensor_hooks import keeping_retention
from .tensors import PLAIN_TYPES, is_eager, is_grad_enabled, is_sparse_stand_in, is_tracked

_HAS_CARDS = gpu_count() > 0
_assign = private.eager_kernels.assign_out_
_HARMLESS_RECORDS = frozenset(("_earlier_writes", "_is_rectified"))


def can_overwrite(target: Any, with_gaps: bool = False) -> bool:
    """Whether a value without a gradient can go straight into the memory of a tensor, by default one without gaps."""
    return (
        type(target) in PLAIN_TYPES
        and target.is_leaf
        and (target.stop_gradient or not is_grad_enabled())
        and not (hasattr(target, "_family") and getattr(target._family, "is_in_graph", False))
        and holds_dense_memory(target)
        and (with_gaps or target.is_contiguous())
        and not meta.users
        and eager_tracer() is not None
    )


def can_take_over(target: Any) -> bool:
    """Whether a tensor can simply stand for a new result in a graph, as it has no alias, no hook and no gradient."""
    return (
        type(target) is Tensor
        and _HARMLESS_RECORDS.issuperset(vars(target))
        and (target.stop_gradient or not target.is_leaf)
        and holds_dense_memory(target)
        and target.is_contiguous()
        and not meta.users
    )


def _is_taken_over(target: Tensor, value: Tensor) -> bool:
    """For a value that nothing else refers to."""
    fits = (
        type(value) is Tensor
        and not value.is_leaf
        and not value.stop_gradient
        and is_grad_enabled()
        and can_take_over(target)
        and _HARMLESS_RECORDS.issuperset(records := vars(value))
        and value.dtype is target.dtype
        and value.is_same_shape(target)
        and has_memory(value)
        and value.is_contiguous()
        and not value.offset
        and not shares_memory(value, target)
        and (not _HAS_CARDS or beside(value, target) is value)
    )
    if fits:
        version = aliases.version_of(target)
        private.rebind(target, value)
        vars(target).clear()
        vars(target).update(records)
        aliases.note_write(target, version)
    return fits


def update(target: Tensor, function: Callable[..., Tensor], *args: Any, **kwargs: Any) -> Tensor:
    """Replace `target` by `function(target, *args, **kwargs)`. Returns what `write` returns."""
    operands = (*args, *kwargs.values())
    if not issubclass(type(target), Tensor) or not is_tracked(target, *operands):
        return write(target, function(target, *args, **kwargs))
    # The backward of `function` may need the old elements.
    value = function(target.clone() if _stays(target) else target, *args, **kwargs)
    return write(target, value, is_new=id(value) not in map(id, operands))


def in_place_variant(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """`relu_` from `relu`."""

    @functools.wraps(function)
    def variant(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return update(input, function, *args, **kwargs)

    variant.__name__ = variant.__qualname__ = f"{function.__name__}_"
    return paddle.jit.not_to_static(variant)  # which would take the source of `function` for its own


def change(target: Tensor, operator: Callable[..., Any], *args: Any, **kwargs: Any) -> Tensor:
    """Apply one of Paddle's own in-place operators to an eager tensor."""
    if not is_tracked(target, *args, *kwargs.values()):
        prepare_overwrite(target)
    elif (target.stop_gradient or not target.is_leaf) and target.is_dense():  # of a leaf, Paddle has its own opinion
        operator(changed := target.clone(), *args, **kwargs)
        return write(target, changed, is_new=True)
    operator(target, *args, **kwargs)
    return target


def write(target: Tensor, value: Tensor, *, casting: bool = False, is_new: bool = False) -> Tensor:
    """Give `target` the elements and the gradient history of `value`, which is broadcast and cast to fit.

    Returns the tensor to go on with: `target` itself, except in a static graph, where values cannot change.
    As in torch's arithmetic, floats do not go into integers unless `casting` is set.
    `is_new` promises that nothing else refers to `value`, which saves a copy.
    """
    if (is_new and _is_taken_over(target, value)) or is_copied(value, target):
        return target
    if is_sparse_stand_in(target):
        return target.copy_(value)
    if meta.users and (meta.is_meta(target) or meta.is_meta(value)):
        if not meta.is_meta(target):
            raise meta.refuse_reading()
        return target
    if value.dtype is not target.dtype:
        if not casting and category(value.dtype) > category(target.dtype):
            raise RuntimeError(f"a result of type {value.dtype} cannot be stored in a tensor of type {target.dtype}")
        value = cast(value, target.dtype)
    if not is_eager(value) or not is_eager(target):
        return succeed(target, value if list(value.shape) == list(target.shape) else paddle.expand_as(value, target))
    value = beside(value, target)
    if value.shape != target.shape:
        if list(paddle.broadcast_shape(value.shape, target.shape)) != list(target.shape):
            raise RuntimeError(
                f"a result of shape {list(value.shape)} does not fit a tensor of shape {list(target.shape)}"
            )
        value = paddle.expand(value, target.shape)
    if not is_tracked(target, value):
        prepare_overwrite(target)
        _copy_elements(value, target)
    elif target.is_leaf and not target.stop_gradient:
        raise RuntimeError("a leaf tensor that requires grad cannot be changed in place")
    elif value is not target:
        _write_tracked(target, _as_own_result(value, target, is_new))
    return target


def is_copied(value: Any, target: Any) -> bool:
    """Copy a value that fits as it is, where `can_overwrite` holds. Its tests stand here too, as this is so common."""
    if type(target) not in PLAIN_TYPES or type(value) not in PLAIN_TYPES or meta.users or eager_tracer() is None:
        return False
    if not (target.stop_gradient and value.stop_gradient):
        is_untracked = not is_grad_enabled() and can_overwrite(target)
        return is_untracked and is_copied(private.detached(value), private.detached(target))
    fits = (
        target.is_leaf
        and value.dtype is target.dtype
        and holds_dense_memory(target)
        and holds_dense_memory(value)
        and value.is_same_shape(target)
        and target.is_contiguous()
        and value.is_contiguous()
        and not shares_memory(value, target)
        and not (hasattr(target, "_family") and getattr(target._family, "is_in_graph", False))
        and has_memory(target)
        and (not _HAS_CARDS or beside(value, target) is value)
    )
    if fits:
        _assign(value, target)
    return fits


def data_of(tensor: Tensor) -> Tensor:
    """`tensor.data`. As in torch, the backward pass sees a write to it, and does not raise."""
    if getattr(getattr(tensor, "_family", None), "is_read_by_its_producer", False):
        prepare_overwrite(tensor)
    return aliases.add_data(tensor)


def rebind(target: Tensor, value: Tensor) -> Tensor:
    """Make the Python object `target` stand for the memory and the history of `value`."""
    if not hasattr(target, "_hooks"):
        private.rebind(target, value)
        return target
    with keeping_retention(target):
        private.rebind(target, value)
    return target


def take_history(target: Tensor, value: Tensor) -> Tensor:
    """For a tensor that holds the elements of `value` already: give it, its base and their views that history."""
    base, region = base_of(target), Region.of(target)
    if base.is_leaf and not base.stop_gradient:
        base = target  # torch refuses a write to the view of a leaf, and Paddle does not
    views = [alias for alias in aliases.aliases_of(base) if base_of(alias) is base and category(alias.dtype) > 1]
    whole, was_tracked = Region.of(base), not base.stop_gradient
    if base is target or _is_reshaped(target, base):
        _set_history(target, value)
        if base is not target:
            _set_history(base, paddle.reshape(target, whole.shape))
        views = [view for view in views if view is not target]
    else:
        sources = [
            (base, functools.partial(regions.blanked, whole=whole, part=region)),
            (value, functools.partial(regions.carried, source=whole, destination=region)),
        ]
        _set_history(base, regions.with_history(base, sources))
    for view in views:
        if (own := Region.of(view)).may_meet(region) or not was_tracked:
            pull_back = functools.partial(regions.carried, source=own, destination=whole)
            _set_history(view, regions.with_history(view, [(base, pull_back)]))
    family_of(target)  # which notes that the memory is in a graph
    return target


def _set_history(tensor: Tensor, source: Tensor) -> None:
    body = private.twin(tensor)
    rebind(tensor, source)
    private.set_body(tensor, body)


def _as_own_result(value: Tensor, target: Tensor, is_new: bool) -> Tensor:
    """The value with memory and a node that nothing else refers to."""
    if value.stop_gradient:
        # As in torch, the tensor stays in the graph, and what it held before gets a gradient of zero.
        return regions.with_history(value.clone(), [(target, paddle.zeros_like)])
    is_shared = value.is_leaf or not value.is_contiguous() or value.offset or aliases.aliases_of(value)
    return value if is_new and not is_shared and not shows_same_memory(value, target) else value.clone()


def _write_tracked(target: Tensor, value: Tensor) -> None:
    others = aliases.aliases_of(target)
    if _stays(target) or not _can_move(target, others):
        _copy_elements(value, target)
    elif not others:
        version = aliases.version_of(target)
        aliases.leave_family(rebind(target, value))
        aliases.note_write(target, version)
        origins.inherit(target, value)
        return
    elif _is_whole_memory(target):
        _move([target, *others], regions.whole_memory(value))
    else:
        _move([target, *others], regions.whole_memory(target).clone())
        _copy_elements(value, target)
    take_history(target, value)
    origins.inherit(target, value)


def prepare_overwrite(target: Tensor) -> None:
    """Before a write that leaves the history as it is."""
    if target.is_leaf and not getattr(getattr(target, "_family", None), "is_in_graph", False):
        return
    family, others = family_of(target), aliases.aliases_of(target)
    if not _stays(target) and _can_move(target, others):
        _move([target, *others], regions.whole_memory(target).clone())
        family.is_in_graph = not all(tensor.is_leaf for tensor in (target, *others))


def _stays(tensor: Tensor) -> bool:
    """Whether a write goes to the present memory."""
    if type(tensor) is Tensor and not vars(tensor):
        return False
    is_anchored = getattr(getattr(tensor, "_family", None), "is_anchored", False)
    return is_anchored or isinstance(tensor, paddle.nn.Parameter) or aliases.is_data(tensor)


def _can_move(target: Tensor, others: list[Tensor]) -> bool:
    """Paddle's `x[::-1]` has a stride that no other operator can give."""
    has_elements = target.is_dense() and 0 not in target.shape
    return has_elements and all(min(tensor.strides, default=0) >= 0 for tensor in (target, *others))


def _move(tensors: list[Tensor], memory: Tensor) -> None:
    """The graph keeps the old bodies, and with them the old memory."""
    moved = [(t, Region.of(t).on(memory), aliases.is_data(t), aliases.version_of(t)) for t in tensors]
    for tensor, body, is_data, version in moved:
        private.set_body(tensor, aliases.fresh_body(body) if is_data else body)
        aliases.note_write(tensor, version)
    family_of(tensors[0]).is_read_by_its_producer = False


def _is_whole_memory(tensor: Tensor) -> bool:
    region = Region.of(tensor)
    inside = (Region.of(alias).end <= region.end for alias in aliases.aliases_of(tensor))
    return tensor.is_contiguous() and not region.start and all(inside)


def _is_reshaped(view: Tensor, base: Tensor) -> bool:
    part, whole = Region.of(view), Region.of(base)
    is_same_range = (part.start, part.end) == (whole.start, whole.end) and part.dtype is whole.dtype
    return is_same_range and view.is_contiguous() and base.is_contiguous()


def _copy_elements(source: Tensor, target: Tensor) -> None:
    if 0 not in target.shape:
        source, memory = private.detached(source), private.detached(target)
        overlaps = shares_memory(source, memory)
        private.kernels.assign_out_(source.clone() if overlaps or not source.is_contiguous() else source, memory)
