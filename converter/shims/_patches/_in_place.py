"""Letting Paddle's own in-place operators work where torch's do."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.patching import Function, guard, rescue

# Paddle's backward of these reads their result, and raises once that has changed. torch's does not read it.
_READ_THEIR_RESULT = frozenset(f"{name}GradNode" for name in ("Divide", "Pool2d", "Pool3d", "Silu", "Relu6", "Elu"))


def spare_saved_result(tensor: Tensor) -> None:
    """Before a write, move the tensor to a copy if its own backward needs the present elements."""
    if not tensor.stop_gradient and (node := tensor.grad_fn) is not None and node.name() in _READ_THEIR_RESULT:
        name = tensor.name
        with paddle.enable_grad():
            tensor.reconstruct_from_(tensor.clone())
        tensor.name = name


def rescue_in_place(name: str, fallback: Function) -> None:
    """As `rescue`, for a method that changes its receiver."""

    def wrap(own: Function) -> Function:
        def change(self: Tensor, *args: Any, **kwargs: Any) -> Any:
            spare_saved_result(self)
            try:
                return own(self, *args, **kwargs)
            except (MemoryError, RecursionError):
                raise
            except Exception:
                pass
            return fallback(self, *args, **kwargs)

        return change

    guard(name, wrap, [Tensor])
    rescue(name, fallback, [paddle.pir.Value])
