"""Derivatives of any order for an operator that is linear in each of its tensors.

Such an operator f makes the form <f(a, b, ...), g>, which is linear in a, b, ... and g. f is the form's
derivative in g, and each gradient of f is its derivative in another slot. Differentiating one of those gives
yet another, so Paddle's first derivative is all that is ever needed.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .aliases import unversioned
from .saving import as_it_is_now
from .tensors import is_tracked


class _Form:
    def __init__(self, operator: Callable[..., Tensor], operands: Sequence[Tensor]) -> None:
        self.operator = operator
        self.layouts = [(operand.shape, operand.dtype) for operand in operands]

    def derivative(self, slot: int, others: Sequence[Tensor]) -> Tensor:
        """In one slot, given the tensors of all other slots in order. The last slot is g."""
        if slot == len(self.layouts):
            return self.operator(*others).detach()
        *operands, cotangent = (tensor.detach() for tensor in others)
        with paddle.enable_grad():
            probe = paddle.zeros(*self.layouts[slot]).requires_grad_()
            operands.insert(slot, probe)
            # `paddle.grad` cannot run inside another `paddle.grad`.
            paddle.autograd.backward(self.operator(*operands), cotangent)
        return unversioned(probe.grad)


class _Derivative(paddle.autograd.PyLayer):
    """The tracked tensors come as one list: of separate ones, `paddle.grad` refuses gradients that it does not need."""

    @staticmethod
    def forward(ctx: Any, form: _Form, slot: int, others: dict[int, Tensor], tracked: list[Tensor]) -> Tensor:
        ctx.form, ctx.slot = form, slot
        ctx.needed = [position for position, tensor in others.items() if not tensor.stop_gradient]
        ctx.save_for_backward(*map(as_it_is_now, others.values()))
        return form.derivative(slot, list(others.values()))

    @staticmethod
    def backward(ctx: Any, cotangent: Tensor) -> tuple[list[Tensor]]:
        slots = list(ctx.saved_tensor())
        slots.insert(ctx.slot, cotangent)
        return ([_derivative(ctx.form, slot, dict(enumerate(slots))) for slot in ctx.needed],)


def _derivative(form: _Form, slot: int, slots: dict[int, Tensor]) -> Tensor:
    others = {position: tensor for position, tensor in slots.items() if position != slot}
    if tracked := [tensor for tensor in others.values() if is_tracked(tensor)]:
        return _Derivative.apply(form, slot, others, tracked)
    with paddle.no_grad():
        return form.derivative(slot, list(others.values()))


def multilinear(operator: Callable[..., Tensor], *operands: Tensor) -> Tensor:
    """`operator(*operands)`, differentiable any number of times."""
    return _derivative(_Form(operator, operands), len(operands), dict(enumerate(operands)))
