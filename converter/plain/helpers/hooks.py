"""Hooks that let a layer of Paddle's do what torch's does, and stay an instance of its own class."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .arithmetic import _copy_
from .layers import _normalize, _tracked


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


def _weight_norm(module: Any, name: str = "weight", dim: int | None = 0) -> Any:
    """Train a weight as a length and a direction, under torch's names and shapes."""
    import functools

    weight = module._parameters.pop(name).detach()
    module.add_parameter(f"{name}_g", paddle.nn.Parameter(_lengths(weight, dim)))
    module.add_parameter(f"{name}_v", paddle.nn.Parameter(weight))
    module.register_forward_pre_hook(functools.partial(_scale_direction, name, dim), prepend=True)
    with paddle.no_grad():
        _scale_direction(name, dim, module)
    return module


def _lengths(weight: Tensor, dim: int | None) -> Tensor:
    if dim is None or dim == -1:
        return weight.square().sum().sqrt()
    others = [axis for axis in range(weight.ndim) if axis != dim % weight.ndim]
    return weight.square().sum(others, keepdim=True).sqrt() if others else weight.abs()


def _scale_direction(name: str, dim: int | None, module: Any, inputs: Any = None) -> None:
    length, direction = getattr(module, f"{name}_g"), getattr(module, f"{name}_v")
    vars(module)[name] = direction * (length / _lengths(direction, dim))


def _spectral_norm(
    module: Any, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Any:
    """Divide a weight by its largest singular value, under torch's names and shapes."""
    import functools

    is_transposed = any("Transpose" in kind.__name__ for kind in type(module).__mro__)
    dim = int(is_transposed) if dim is None else dim
    weight = module._parameters.pop(name)
    module.add_parameter(f"{name}_orig", weight)
    vars(module)[name] = weight.data
    for letter, size in (("u", weight.shape[dim]), ("v", int(weight.numel()) // weight.shape[dim])):
        module.register_buffer(f"{name}_{letter}", _normalize(paddle.randn([size], weight.dtype), 2, 0, eps))
    hook = functools.partial(_divide_by_largest, name, n_power_iterations, eps, dim)
    module.register_forward_pre_hook(hook, prepend=True)
    return module


def _divide_by_largest(name: str, iterations: int, eps: float, dim: int, module: Any, inputs: Any) -> None:
    weight, u, v = (getattr(module, f"{name}_{part}") for part in ("orig", "u", "v"))
    matrix = weight.moveaxis(dim, 0).reshape([weight.shape[dim], -1])
    for _ in range(iterations if module.training else 0):
        _copy_(v, _normalize(matrix.detach().T @ u, 2, 0, eps))
        _copy_(u, _normalize(matrix.detach() @ v, 2, 0, eps))
    vars(module)[name] = weight / (u.clone() @ (matrix @ v.clone()))
