"""Kernels that lack complex numbers, round them, or lead from them to real ones without a word."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import second_order
from .._core.computing import choose, same
from .._core.patching import Function
from .._core.tensor_hooks import pass_builds_graph
from .registry import wrap

_COMPLEX64, _COMPLEX128 = paddle.complex64, paddle.complex128


def _is_complex(value: Any) -> bool:
    dtype = getattr(value, "dtype", None)
    return dtype is _COMPLEX64 or dtype is _COMPLEX128


def _by_parts(own: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        if not args or not _is_complex(args[0]) or {"mul", "multiply"} & {arg for arg in args if type(arg) is str}:
            return own(*args, **kwargs)
        parts = (
            [part(arg).clone() if _is_complex(arg) else arg for arg in args] for part in (paddle.real, paddle.imag)
        )
        return paddle.complex(*(getattr(private.kernels, own.__name__)(*part, **kwargs) for part in parts))

    return call


def _in_double_precision(own: Function) -> Function:
    def exp(*args: Any, **kwargs: Any) -> Any:
        if len(args) != 1 or kwargs or getattr(args[0], "dtype", None) is not _COMPLEX128:
            return own(*args, **kwargs)
        size, angle = own(paddle.real(args[0])), paddle.imag(args[0])
        return paddle.complex(
            size * paddle.cos(angle), choose(same(angle, 0) & paddle.isinf(size), 0, size) * paddle.sin(angle)
        )

    return exp


def _refusing_late_graphs(own: Function) -> Function:
    """Paddle's own higher derivatives lack conjugates. From its other ways to real numbers it builds none."""

    def refuse(gradient: Tensor) -> None:
        if pass_builds_graph():
            second_order.refuse(second_order.too_late(f"{own.__name__} of complex numbers"))

    def call(*args: Any, **kwargs: Any) -> Any:
        result = own(*args, **kwargs)
        is_exit = args and _is_complex(args[0]) and type(result) is Tensor and not result.stop_gradient
        if is_exit and not result.is_leaf and not _is_complex(result) and not second_order.is_on():
            private.add_gradient_hook(result, refuse)
        return result

    return call


for _name in (
    "take_along_axis",
    "put_along_axis",
    "channel_shuffle",
    "pixel_shuffle",
    "pixel_unshuffle",
    "unfold",
    "fold",
):
    wrap(_name, _by_parts, [private.kernels], "Takes complex numbers, as their real and imaginary parts.")
wrap(
    "exp", _in_double_precision, [private.kernels], "Keeps the precision of complex128, which Paddle rounds to single."
)
for _name in ("abs", "as_real", "cast"):
    wrap(_name, _refusing_late_graphs, [private.kernels], "Raises where a higher derivative would be wrong.")
