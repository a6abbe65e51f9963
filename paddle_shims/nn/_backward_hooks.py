"""Backward hooks of a layer, from two taps on the graph: one at its inputs, one at its outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from .._core.layer_state import hooks
from .._core.tensors import is_eager, is_tracked
from ..autograd import Function

Gradients = tuple[Tensor | None, ...]


class _Tap(Function):
    """Passes tensors through, and their gradients through a callback."""

    @staticmethod
    def forward(ctx: Any, callback: Callable[[Gradients], Gradients], *values: Any) -> tuple[Any, ...]:
        ctx.callback = callback
        ctx.set_materialize_grads(False)
        ctx.mark_non_differentiable(*(value for value in values if is_eager(value) and value.stop_gradient))
        return tuple(value.clone() if is_eager(value) and not value.stop_gradient else value for value in values)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> Gradients:
        return None, *ctx.callback(gradients)


def _replaced(gradients: Gradients, replacement: Sequence[Tensor | None] | None) -> Gradients:
    if replacement is not None and len(replacement) != len(gradients):
        raise RuntimeError(f"a backward hook returned {len(replacement)} gradients, not {len(gradients)}")
    return gradients if replacement is None else tuple(replacement)


class _Pass:
    """One call of a layer."""

    def __init__(self, layer: Layer, inputs: tuple[Any, ...]) -> None:
        self.layer, self.input_count, self.has_tracked_input = layer, len(inputs), is_tracked(*inputs)
        self.grad_outputs: Gradients = ()

    def at_outputs(self, gradients: Gradients) -> Gradients:
        for hook in hooks(self.layer, "_backward_pre_hooks"):
            gradients = _replaced(gradients, hook(self.layer, gradients))
        self.grad_outputs = gradients
        if not self.has_tracked_input:
            self.at_inputs((None,) * self.input_count)
        return gradients

    def at_inputs(self, gradients: Gradients) -> Gradients:
        for hook in hooks(self.layer, "_backward_hooks"):
            gradients = _replaced(gradients, hook(self.layer, gradients, self.grad_outputs))
        self.grad_outputs = ()
        return gradients


class _Watcher:
    def __init__(self) -> None:
        self.passes: list[_Pass | None] = []

    def before(self, layer: Layer, inputs: tuple[Any, ...]) -> tuple[Any, ...] | None:
        is_watched = hooks(layer, "_backward_hooks") or hooks(layer, "_backward_pre_hooks")
        current = _Pass(layer, inputs) if is_watched else None
        self.passes.append(current)
        return _Tap.apply(current.at_inputs, *inputs) if current and current.has_tracked_input else None

    def after(self, layer: Layer, inputs: tuple[Any, ...], output: Any) -> Any:
        current = self.passes.pop()
        outputs = output if isinstance(output, tuple) else (output,)
        if current is None or not is_tracked(*outputs):
            return None
        tapped = _Tap.apply(current.at_outputs, *outputs)
        if not isinstance(output, tuple):
            return tapped[0]
        return output._make(tapped) if hasattr(output, "_make") else tapped


def watch(layer: Layer) -> None:
    if not any(isinstance(getattr(hook, "__self__", None), _Watcher) for hook in layer._forward_pre_hooks.values()):
        watcher = _Watcher()
        layer.register_forward_pre_hook(watcher.before)
        layer.register_forward_post_hook(watcher.after)
