"""Hooks that let a layer of Paddle's do what torch's does, and stay an instance of its own class."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .arithmetic import _copy_


def _in_place(layer: Any, inplace: bool = True) -> Any:
    """Let an activation overwrite its input."""
    if inplace:
        layer.register_forward_post_hook(_overwrite_input)
    return layer


def _overwrite_input(layer: Any, inputs: tuple[Tensor, ...], output: Tensor) -> Tensor:
    return _copy_(inputs[0], layer.forward(inputs[0].clone()))


def _tracking_input(layer: Any) -> Any:
    """This layer's backward pass fails if its input needs no gradient."""
    layer.register_forward_pre_hook(_track_input)
    return layer


def _track_input(layer: Any, inputs: tuple[Tensor, ...]) -> Tensor:
    return _tracked(inputs[0])


def _tracked(x: Tensor) -> Tensor:
    """The tensor, or an alias of it that needs a gradient."""
    return x.detach().requires_grad_() if x.stop_gradient else x


def _unbatched_too(layer: Any) -> Any:
    """Let a convolution take an input without a batch axis."""
    layer.register_forward_pre_hook(_add_batch)
    layer.register_forward_post_hook(_drop_batch)
    return layer


def _add_batch(layer: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    if inputs and inputs[0].ndim < layer.weight.ndim:
        inputs = (inputs[0].unsqueeze(0), *inputs[1:])
        inputs[0].was_unbatched = True
    return inputs


def _drop_batch(layer: Any, inputs: tuple[Any, ...], output: Tensor) -> Tensor:
    return output.squeeze(0) if inputs and hasattr(inputs[0], "was_unbatched") else output


def _always_differentiable(layer: Any) -> Any:
    """A recurrent layer has a gradient only in training mode, so it runs in that, without dropout, to get one."""
    layer.register_forward_pre_hook(_enter_training)
    layer.register_forward_post_hook(_leave_training, always_call=True)
    return layer


def _enter_training(layer: Any, inputs: Any) -> None:
    if not layer.training and paddle.is_grad_enabled():
        layer.training, layer.dropout, layer.own_dropout = True, 0.0, layer.dropout


def _leave_training(layer: Any, inputs: Any, outputs: Any) -> None:
    if "own_dropout" in vars(layer):
        layer.training, layer.dropout = False, vars(layer).pop("own_dropout")


def _state_only(cell: Any) -> Any:
    """Let a recurrent cell return its new state alone."""
    cell.register_forward_post_hook(_new_state)
    return cell


def _new_state(cell: Any, inputs: Any, outputs: Any) -> Any:
    if inputs and inputs[0].ndim != 2:
        raise ValueError("Paddle's cells take only a batch")
    return outputs[1]
