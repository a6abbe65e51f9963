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
            return paddle.grad(self.operator(*operands), probe, cotangent)[0].detach()


class _Derivative(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx: Any, form: _Form, slot: int, *others: Tensor) -> Tensor:
        ctx.form, ctx.slot, ctx.needed = form, slot, [not tensor.stop_gradient for tensor in others]
        ctx.save_for_backward(*others)
        return form.derivative(slot, others)

    @staticmethod
    def backward(ctx: Any, cotangent: Tensor) -> tuple[Tensor | None, ...]:
        slots = list(ctx.saved_tensor())
        slots.insert(ctx.slot, cotangent)
        others = (slot for slot in range(len(slots)) if slot != ctx.slot)
        return tuple(
            _Derivative.apply(ctx.form, slot, *slots[:slot], *slots[slot + 1 :]) if needed else None
            for slot, needed in zip(others, ctx.needed, strict=True)
        )


def multilinear(operator: Callable[..., Tensor], *operands: Tensor) -> Tensor:
    """`operator(*operands)`, differentiable any number of times."""
    return _Derivative.apply(_Form(operator, operands), len(operands), *operands)
