"""Parameters and buffers."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.aliases import anchor
from .._core.dtypes import DType, default_dtype
from .._core.standing_in import StandsFor
from .._core.tensors import is_sparse_stand_in

__all__ = ["Buffer", "Parameter"]


class Parameter(paddle.nn.Parameter, metaclass=StandsFor, paddle_class=paddle.nn.Parameter):
    """Shares the memory of `data`, as torch's does, and can be subclassed through `__new__`."""

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Any:
        data = paddle.empty([0]) if data is None else data.detach()
        if is_sparse_stand_in(data):
            if requires_grad:
                raise NotImplementedError("a sparse parameter cannot be trained; make its values the parameter")
            return Buffer(data)  # which has the same place in the state dict
        if requires_grad and not (data.is_floating_point() or data.is_complex()):
            raise RuntimeError("only a floating-point or complex tensor can require a gradient")
        parameter = paddle.nn.Parameter.__new__(paddle.nn.Parameter if cls is Parameter else cls)
        paddle.nn.Parameter.__init__(parameter, shape=data.shape, dtype=data.dtype, trainable=bool(requires_grad))
        private.set_body(parameter, anchor(data.contiguous()))
        return parameter

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """`__new__` has done the work."""


def Buffer(data: Tensor | None = None, *, persistent: bool = True) -> Tensor:
    """A tensor that becomes a buffer when it is assigned to a module."""
    buffer = paddle.empty([0]) if data is None else data.detach()
    buffer.stop_gradient = data is None or data.stop_gradient
    buffer._buffer_is_persistent = persistent
    return buffer


def empty_parameter(*shape: int, device: Any = None, dtype: DType = None) -> Tensor:
    """A layer's parameter, before `reset_parameters` fills it."""
    return Parameter(paddle.empty(list(shape), dtype=dtype or default_dtype(), device=device))
