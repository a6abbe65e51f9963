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

from .. import _private as private
from .aliases import fresh_body
from .custom_nodes import CustomNode, save
from .inner_graphs import InnerGraph
from .saving import as_it_is_now
from .tensors import is_tracked


class _Form:
    def __init__(self, operator: Callable[..., Tensor], operands: Sequence[Tensor]) -> None:
        self.operator = operator
        self.layouts = [(operand.shape, operand.dtype, operand.place) for operand in operands]

    def derivative(self, slot: int, others: Sequence[Tensor]) -> Tensor:
        """In one slot, given the tensors of all other slots in order. The last slot is g."""
        *operands, last = map(private.detached, others)
        if slot == len(self.layouts):
            return self.operator(*operands, last)
        shape, dtype, place = self.layouts[slot]
        graph, zeros = InnerGraph(), private.kernels.full(shape, 0, dtype, place)
        if any(0 in tensor.shape for tensor in (zeros, *others)):
            return zeros
        operands.insert(slot, graph.leaf(zeros))
        with paddle.enable_grad():
            graph.results = [self.operator(*operands)]
        found = graph.gradients([last], retain=False)[0]
        return zeros if found is None else found


class _Derivative(CustomNode):
    """The tracked tensors come as one list: of separate ones, `paddle.grad` refuses gradients that it does not need."""

    @staticmethod
    def forward(ctx: Any, form: _Form, slot: int, others: dict[Any, Any], tracked: list[Tensor]) -> Tensor:
        known = others.pop("value")
        ctx.form, ctx.slot = form, slot
        ctx.needed = [position for position, tensor in others.items() if not tensor.stop_gradient]
        save(ctx, *map(as_it_is_now, others.values()))
        return fresh_body(form.derivative(slot, list(others.values())) if known is None else known)

    @staticmethod
    def backward(ctx: Any, cotangent: Tensor) -> tuple[list[Tensor]]:
        slots = list(ctx.saved_tensor())
        slots.insert(ctx.slot, cotangent)
        return ([_derivative(ctx.form, slot, slots) for slot in ctx.needed],)


def _derivative(form: _Form, slot: int, slots: Sequence[Tensor], known: Tensor | None = None) -> Tensor:
    others = {position: tensor for position, tensor in enumerate(slots) if position != slot}
    if tracked := [tensor for tensor in others.values() if is_tracked(tensor)]:
        return _Derivative.run(form, slot, {**others, "value": known}, tracked)
    with paddle.no_grad():
        return form.derivative(slot, list(others.values())) if known is None else known


def gradient_in(
    slot: int, operator: Callable[..., Tensor], operands: Sequence[Tensor], cotangent: Tensor, known: Tensor
) -> Tensor:
    """The gradient of one operand, whose elements are `known`, as a tensor that can be differentiated at will."""
    return _derivative(_Form(operator, operands), slot, [*operands, cotangent], known)
