"""torch's places, where Paddle has an accelerator: new tensors on the host, and moves that carry gradients."""

from __future__ import annotations

import functools
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .._core import placing
from .._core.devices import (
    HOST,
    card_index,
    device,
    is_on_card,
    names_meta,
    place_of,
)
from .._core.moving import moved, pinned
from .._core.patching import Function
from .._core.tensor_hooks import for_rest_of_pass
from .._core.tensors import is_eager
from .._ops import conversions
from .creation import FACTORIES, FROM_A_MODEL, NEW_BESIDE
from .deciding import Arguments, Keywords, always, argument
from .layers import as_module
from .registry import divert, wrap

_WHY = "Puts tensors where torch does, on a machine with an accelerator."


def _making(own: Function, has_model: bool = False, place_position: int | None = None) -> Function:
    """Paddle knows only its own names for a device, and some of its factories know only the default."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if not paddle.in_dynamic_mode() or names_meta(kwargs.get("device")):
            return own(*args, **kwargs)
        named = kwargs.pop("device", None)
        named = kwargs.pop("place", None) if named is None else named
        if place_position is not None and len(args) > place_position:
            named, args = args[place_position], (*args[:place_position], None, *args[place_position + 1 :])
        if named is None and has_model and is_eager(model := argument(args, kwargs, 0, "x", "input")):
            named = model.place
        place = place_of(placing.place_for_caller(skip=1) if named is None else named)
        wants_pinning = kwargs.pop("pin_memory", False)
        with placing.creating_on(place):
            made = own(*args, **kwargs)
        if (card_index(made.place) == card_index(place) and not wants_pinning) or kwargs.get("out") is not None:
            return made
        result = moved(made.detach(), place)
        result = pinned(result) if wants_pinning else result
        result.stop_gradient = made.stop_gradient
        return result

    return call


def _is_eager(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return is_eager(args[0])


def _names_a_device(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """A dtype in words, and `blocking`, are Paddle's own forms."""
    target = argument(args, kwargs, 1, "device", "tensor")
    if target is None or isinstance(target, paddle.dtype) or "blocking" in kwargs:
        return False
    words = (value for value in (*args[1:], kwargs.get("dtype")) if type(value) is str)
    return not any(isinstance(getattr(paddle, word, None), paddle.dtype) for word in words)


def _running_beside_its_tensors(own: Function) -> Function:
    """A static graph runs in one place, forwards and backwards: the engine's default."""

    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        layer = self.class_instance
        held = (*paddle.utils.flatten((args, kwargs)), *(layer.parameters() if isinstance(layer, Layer) else ()))
        if (first := next(filter(is_on_card, held), None)) is None:
            return own(self, *args, **kwargs)
        place = first.place
        with device(place), private.running_on(place):
            results = own(self, *args, **kwargs)
        for result in paddle.utils.flatten(results):
            if is_eager(result) and not result.is_leaf:
                private.add_gradient_hook(result, lambda gradient: for_rest_of_pass(private.running_on(place)))
        return results

    return call


def _cpu(self: Tensor, memory_format: Any = None) -> Tensor:
    return moved(self, HOST)


def _type_as(self: Tensor, other: Tensor) -> Tensor:
    return conversions.to(self, other)


def _lies_elsewhere(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    other = argument(args, kwargs, 1, "other")
    return is_eager(other) and card_index(other.place) != card_index(args[0].place)


if not private.was_default_place_chosen():
    paddle.set_device("cpu")
wrap("_current_expected_place_", lambda own: lambda: placing.place_for_caller(), private.DEFAULT_PLACE_READERS, _WHY)
wrap("to_tensor", functools.partial(_making, place_position=2), [paddle], _WHY)
for _name in FACTORIES.split():
    wrap(_name, _making, [paddle], _WHY)
for _name in FROM_A_MODEL.split():
    wrap(_name, functools.partial(_making, has_model=True), [paddle], _WHY)
for _name in NEW_BESIDE.split():
    wrap(_name, functools.partial(_making, has_model=True), [Tensor], _WHY)

divert("to", conversions.to, _names_a_device, owners=[Tensor], data=None, why=_WHY)
divert("cpu", _cpu, _is_eager, owners=[Tensor], why=_WHY)
divert("type_as", _type_as, _lies_elsewhere, owners=[Tensor], data=None, why=_WHY)
divert("to", as_module("to"), _names_a_device, owners=[Layer], data=None, why=_WHY)
divert("cpu", as_module("cpu"), always, owners=[Layer], why=_WHY)
wrap("device", lambda own: property(lambda self: device(self.place)), [Tensor], _WHY)
wrap("is_cuda", lambda own: property(is_on_card), [Tensor], _WHY)
wrap("get_device", lambda own: lambda self: -1 if (index := card_index(self.place)) is None else index, [Tensor], _WHY)

wrap("__call__", _running_beside_its_tensors, [private.StaticFunction], _WHY)
