"""Reading and clearing the gradient that a tensor holds."""

from __future__ import annotations

from collections.abc import Iterable

import paddle
from paddle import Tensor


def gradient_of(tensor: Tensor) -> Tensor | None:
    """The gradient as torch has it: outside the graph, writable, and alive after `tensor.grad = None`."""
    gradient = tensor._grad_ivar()
    if gradient is None or not gradient._is_initialized():
        return None
    if not gradient.is_dense() or gradient.grad_fn is not None:
        return gradient
    alias = paddle.empty([1], gradient.dtype)
    alias.get_tensor()._share_data_nocheck_with(gradient.get_tensor())
    return alias


def clear_gradients(tensors: Iterable[Tensor], set_to_none: bool) -> None:
    for tensor in tensors:
        if tensor._grad_ivar() is not None:
            tensor.clear_gradient(set_to_zero=not set_to_none)
