"""Giving a computation a gradient of its own, where Paddle's is missing, wrong or cannot be differentiated again."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .custom_nodes import CustomNode, save
from .dtypes import category
from .saving import as_it_is_now
from .tensors import is_eager, is_tensor, is_tracked


def differentiated(compute: Callable[..., Any], pull_back: Callable[..., Any], *inputs: Tensor) -> Any:
    """`compute(*inputs)`: a new tensor, or a sequence of new tensors.

    `pull_back(*inputs, *outputs, *output_gradients)` gives the gradient of each input. Only floating outputs have
    a gradient, which is None for an unused one. It may call differentiable functions, for higher derivatives.
    A static graph differentiates `compute` itself.
    """
    if not is_tracked(*inputs) or not all(map(is_eager, inputs)):
        return compute(*inputs)
    results: list[Any] = []
    tracked = iter(_as_list(_Step.run(compute, pull_back, results, *inputs)))
    outputs = [next(tracked) if category(output.dtype) > 1 else output for output in _as_list(results[0])]
    return outputs[0] if is_tensor(results[0]) else tuple(outputs)


def is_partly_tracked(*values: Any) -> bool:
    return is_tracked(*values) and any(map(_is_left_out, values))


def tracked_alias(value: Any) -> Any:
    """For a floating tensor without a gradient, a leaf with one over the same memory. Other values stay."""
    return value.detach().requires_grad_() if _is_left_out(value) else value


def _is_left_out(value: Any) -> bool:
    return is_eager(value) and value.stop_gradient and category(value.dtype) > 1


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Sequence) else [value]


class _Step(CustomNode):
    @staticmethod
    def forward(ctx: Any, compute: Any, pull_back: Any, results: list[Any], *inputs: Tensor) -> tuple[Tensor, ...]:
        results.append(compute(*(tensor.detach() for tensor in inputs)))
        outputs = _as_list(results[0])
        ctx.compute, ctx.pull_back, ctx.needed = compute, pull_back, [not tensor.stop_gradient for tensor in inputs]
        # The outputs themselves would keep their own graph alive.
        save(ctx, *map(as_it_is_now, inputs), *(output.detach() for output in outputs))
        ctx.set_materialize_grads(False)
        return tuple(output for output in outputs if category(output.dtype) > 1)

    @staticmethod
    def backward(ctx: Any, *received: Tensor | None) -> tuple[Tensor | None, ...]:
        saved = ctx.saved_tensor()
        inputs, outputs = saved[: len(ctx.needed)], saved[len(ctx.needed) :]
        if any(0 in tensor.shape for tensor in inputs) or all(gradient is None for gradient in received):
            gradients = [paddle.zeros_like(tensor) for tensor in inputs]
        else:
            if paddle.is_grad_enabled():  # `create_graph`
                outputs = _as_list(differentiated(ctx.compute, ctx.pull_back, *inputs))
            gradients = _as_list(ctx.pull_back(*inputs, *outputs, *received))
        return tuple(gradient if needed else None for gradient, needed in zip(gradients, ctx.needed, strict=True))
