"""The autograd methods and attributes of tensors."""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from .. import _private as private
from .._core.adapting import or_own_method
from .._core.gradients import gradient_of, run_backward, set_gradient
from .._core.tensors import is_eager, is_sparse_stand_in

__all__ = ["backward", "grad", "grad_fn", "set_grad"]


@or_own_method
def backward(
    self: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Any = None,
) -> None:
    run_backward([self], [gradient], retain_graph, create_graph, inputs)


def grad(owner: Any) -> Any:
    """`owner.grad`."""
    return gradient_of(owner) if is_eager(owner) else owner.grad


def set_grad(owner: Any, value: Any) -> None:
    """`owner.grad = value`."""
    set_gradient(owner, value) if is_eager(owner) else setattr(owner, "grad", value)


def grad_fn(owner: Any) -> Any:
    """`owner.grad_fn`. Paddle gives leaves one too."""
    if not is_eager(owner) or is_sparse_stand_in(owner):
        return owner.grad_fn
    return None if owner.is_leaf or owner.stop_gradient else private.node_of(owner)
