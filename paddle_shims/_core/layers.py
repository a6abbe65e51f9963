"""Walking a tree of layers, in which converted modules and plain Paddle layers mix."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .aliases import adopt_memory
from .gradients import gradient_of


def is_module(layer: Layer) -> bool:
    """Whether a layer has torch's methods."""
    return hasattr(type(layer), "_load_from_state_dict")


def compilable(function: Any) -> Any:
    """For a shim that calls the user's layer or function: `to_static` must rewrite that, though not the shim."""
    return function if paddle.in_dynamic_mode() else private.convert_call(function)


def named_layers(layer: Layer, prefix: str, seen: set[Layer], remove_duplicate: bool) -> Iterator[tuple[str, Layer]]:
    if layer in seen:
        return
    if remove_duplicate:
        seen.add(layer)
    yield prefix, layer
    for name, child in private.sublayers(layer).items():
        if child is not None:
            yield from named_layers(child, f"{prefix}.{name}" if prefix else name, seen, remove_duplicate)


def named_members(
    layer: Layer, table: str, prefix: str, recurse: bool, remove_duplicate: bool
) -> Iterator[tuple[str, Tensor]]:
    """The entries of `_parameters` or `_buffers` throughout a tree."""
    seen: set[int] = set()
    for path, owner in named_layers(layer, prefix, set(), remove_duplicate) if recurse else [(prefix, layer)]:
        for name, member in getattr(owner, table).items():
            if member is not None and not (remove_duplicate and id(member) in seen):
                seen.add(id(member))
                yield f"{path}.{name}" if path else name, member


def parameters_in(layer: Layer) -> Iterator[Tensor]:
    """What `named_members` gives, without the cost of the names."""
    waiting, seen = [layer], set()
    while waiting:
        if (owner := waiting.pop()) is not None and (identity := id(owner)) not in seen:
            seen.add(identity)
            own = owner.__dict__
            for parameter in own["_parameters"].values():
                if parameter is not None and (identity := id(parameter)) not in seen:
                    seen.add(identity)
                    yield parameter
            if children := own[private.SUBLAYERS]:
                waiting += reversed(children.values())


def transform_tensors(layer: Layer, function: Callable[[Tensor], Tensor], recurse: bool = True) -> None:
    """Cast or move every parameter, gradient and buffer. Parameters stay the same objects, as optimizers hold them."""
    for child in layer.children() if recurse else ():
        child._apply(function) if is_module(child) else transform_tensors(child, function)
    with paddle.no_grad():
        for parameter in filter(lambda item: item is not None, layer._parameters.values()):
            old, gradient = parameter.detach(), gradient_of(parameter)
            new = function(old)
            if new.dtype != old.dtype or not private.shares_memory(new, old):
                replace_data(parameter, new)
                if gradient is not None:
                    parameter.grad = function(gradient)
    for name, buffer in layer._buffers.items():
        if buffer is not None and (new := function(buffer)) is not buffer:
            new.name, new.persistable = buffer.name, buffer.persistable
            layer._buffers[name] = new


def replace_data(tensor: Tensor, data: Tensor) -> None:
    """Make a leaf hold other memory, of any shape and dtype."""
    tensor.clear_gradient(False)
    private.set_body(tensor, data)
    adopt_memory(tensor, data)
