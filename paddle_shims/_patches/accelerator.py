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
    card,
    card_index,
    current_index,
    device,
    gpu_index,
    has_host_kernels,
    is_on_card,
    place_of,
)
from .._core.dtypes import cast
from .._core.factories import as_dtype
from .._core.moving import beside, moved, pinned
from .._core.patching import Function
from .._core.tensors import is_eager
from .._ops import binary, conversions, scattering
from .deciding import Arguments, Keywords, argument
from .layers import as_module
from .registry import divert, wrap

_FACTORIES = "zeros ones empty full arange linspace logspace eye rand randn randint randperm"
_FROM_A_MODEL = "zeros_like ones_like empty_like full_like rand_like randn_like randint_like"
_ABOUT_A_CARD = """
    synchronize current_stream get_device_properties get_device_name get_device_capability mem_get_info
    memory_allocated max_memory_allocated memory_reserved max_memory_reserved reset_max_memory_allocated
    reset_max_memory_reserved reset_peak_memory_stats
"""
_ON_THE_CURRENT_CARD = "empty_cache ipc_collect is_bf16_supported set_stream is_current_stream_capturing"
_MAY_ANSWER_ON_THE_HOST = "argsort masked_select searchsorted"  # where a card borrows the CPU's kernel
_WHY = "Puts tensors where torch does, on a machine with an accelerator."


def _making(own: Function, has_model: bool = False, place_position: int | None = None) -> Function:
    """Paddle knows only its own names for a device, and some of its factories know only the default."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if not paddle.in_dynamic_mode():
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


def _counted(*bounds: int, dtype: Any = None) -> Tensor:
    """Paddle's `arange` uploads each of its bounds."""
    numbers = range(*bounds)
    steps = private.kernels.cumsum(paddle.full([len(numbers)], numbers.step, paddle.int64), 0, False, False, False)
    return cast(steps + (numbers.start - numbers.step), as_dtype(dtype) or paddle.int64)


def _counts_on_a_card(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    is_plain = 0 < len(args) < 4 and all(type(bound) is int and abs(bound) < 2**23 for bound in args)
    if not is_plain or kwargs.keys() - {"dtype"} or args[2:] == (0,) or not paddle.in_dynamic_mode():
        return False
    return bool(range(*args)) and card_index(placing.place_for_caller()) is not None


def _has_float_weight(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Paddle then passes a float64 that only its CUDA kernel takes."""
    return is_on_card(argument(args, kwargs, 0, "x")) and isinstance(argument(args, kwargs, 2, "weight"), float)


def _borrows_host_kernels(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return is_on_card(args[0]) and has_host_kernels(args[0])


def _filling(own: Function) -> Function:
    def masked_fill(tensor: Any, mask: Any, value: Any) -> Any:
        if is_on_card(tensor) and has_host_kernels(tensor):  # that kernel works on the host
            return paddle.where(mask, cast(beside(value, tensor), tensor.dtype).reshape([]), tensor)
        return own(tensor, mask, value)

    return masked_fill


def _staying(own: Function) -> Function:
    def call(tensor: Any, *args: Any, **kwargs: Any) -> Any:
        result = own(tensor, *args, **kwargs)
        if not is_on_card(tensor):
            return result
        return beside(result, tensor) if is_eager(result) else type(result)(beside(part, tensor) for part in result)

    return call


def _about_a_card(own: Function, position: int = 0) -> Function:
    """Paddle takes the card from the default place, which is the host."""

    def call(*args: Any, **kwargs: Any) -> Any:
        named = kwargs.pop("device") if "device" in kwargs else args[position] if len(args) > position else None
        with placing.creating_on(card(gpu_index(named))):
            return own(*args[:position], None, *args[position + 1 :], **kwargs)

    return call


def _on_the_current_card(own: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        default = private.default_place()
        try:
            with placing.creating_on(card(current_index())):
                return own(*args, **kwargs)
        finally:
            if private.default_place() is not default:  # a stream on another card
                paddle.set_device(default)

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
divert("arange", _counted, _counts_on_a_card, owners=[paddle], data=None, why=_WHY)
divert(
    "lerp",
    binary.lerp,
    _has_float_weight,
    owners=[paddle, Tensor],
    data=None,
    keywords={"x": "input", "y": "end"},
    why=_WHY,
)
for _name in _MAY_ANSWER_ON_THE_HOST.split():
    wrap(_name, _staying, [private.kernels], _WHY)
wrap("masked_fill", _filling, [private.kernels], _WHY)
divert("masked_fill_", scattering.masked_fill_, _borrows_host_kernels, owners=[Tensor], data=None, why=_WHY)
wrap("to_tensor", functools.partial(_making, place_position=2), [paddle], _WHY)
for _name in _FACTORIES.split():
    wrap(_name, _making, [paddle], _WHY)
for _name in _FROM_A_MODEL.split():
    wrap(_name, functools.partial(_making, has_model=True), [paddle], _WHY)
for _name in ("new_zeros", "new_ones", "new_empty", "new_full"):
    wrap(_name, functools.partial(_making, has_model=True), [Tensor], _WHY)

divert("to", conversions.to, _names_a_device, owners=[Tensor], data=None, why=_WHY)
divert("cpu", _cpu, _is_eager, owners=[Tensor], why=_WHY)
divert("type_as", _type_as, _lies_elsewhere, owners=[Tensor], data=None, why=_WHY)
divert("to", as_module("to"), _names_a_device, owners=[Layer], data=None, why=_WHY)
divert("cpu", as_module("cpu"), lambda data, args, kwargs: True, owners=[Layer], why=_WHY)
wrap("device", lambda own: property(lambda self: device(self.place)), [Tensor], _WHY)
wrap("is_cuda", lambda own: property(is_on_card), [Tensor], _WHY)
wrap("get_device", lambda own: lambda self: -1 if (index := card_index(self.place)) is None else index, [Tensor], _WHY)

wrap("current_device", lambda own: lambda: current_index(), [paddle.cuda, paddle.device], _WHY)
for _name in _ABOUT_A_CARD.split():
    wrap(_name, _about_a_card, [paddle.cuda], _WHY)
for _name in _ON_THE_CURRENT_CARD.split():
    wrap(_name, _on_the_current_card, [paddle.cuda], _WHY)
wrap("__init__", functools.partial(_about_a_card, position=1), [paddle.device.Stream], _WHY)
wrap("__init__", _on_the_current_card, [paddle.device.Event], _WHY)
for _name in ("__enter__", "__exit__"):
    wrap(_name, _on_the_current_card, [paddle.device.stream_guard], _WHY)
