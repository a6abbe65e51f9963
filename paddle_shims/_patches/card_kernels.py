"""Operators of Paddle that cross between host and card, or leave their result on the host."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import placing
from .._core.devices import (
    card_index,
    has_host_kernels,
    is_on_card,
)
from .._core.dtypes import cast, scalar_dtype
from .._core.factories import as_dtype
from .._core.moving import beside
from .._core.patching import Function
from .._core.tensors import is_eager
from .._ops import binary, reductions, scattering
from .deciding import Arguments, Keywords, argument
from .registry import divert, wrap

_MAY_ANSWER_ON_THE_HOST = "argsort masked_select searchsorted"  # where a card borrows the CPU's kernel
_WHY = "Keeps an operator and its result on the card."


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


def _filled(number: float, dtype: Any = None) -> Tensor:
    return cast(number, as_dtype(dtype) or scalar_dtype(number))


def _is_a_number_for_a_card(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """A card can fill a tensor without an upload."""
    is_plain = len(args) == 1 and type(args[0]) in (bool, int, float) and not kwargs.keys() - {"dtype"}
    is_plain = is_plain and (type(args[0]) is float or abs(args[0]) < 2**53) and paddle.in_dynamic_mode()
    return (
        is_plain
        and isinstance(kwargs.get("dtype"), paddle.dtype | None)
        and card_index(placing.place_for_caller()) is not None
    )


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


def _counting_on_the_host(own: Function) -> Function:
    return lambda x: paddle.full([], math.prod(x.shape), paddle.int64, device="cpu") if is_on_card(x) else own(x)


def _lies_on_a_card(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return is_on_card(argument(args, kwargs, 0, "x"))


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
divert("to_tensor", _filled, _is_a_number_for_a_card, owners=[paddle], data=None, why=_WHY)
wrap("numel", _counting_on_the_host, [private.kernels], _WHY)
divert("var", reductions.var, _lies_on_a_card, owners=[paddle, Tensor], keywords={"x": "input"}, why=_WHY)
