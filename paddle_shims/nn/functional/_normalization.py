"""Normalization over batches, instances, groups and features.

The backward passes of Paddle's kernels are wrong for some mixes of trained, frozen and missing parameters.
For those, the kernel only standardizes, and the weight and the bias are applied afterwards.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ... import _private as private
from ..._core.aliases import fresh_body
from ..._core.autocasting import wide_on_cards
from ..._core.derivatives import tracked_alias
from ..._core.dtypes import DType, cast, widened
from ..._core.host_arrays import elements_of, host_array
from ..._core.ordinary import is_ordinary, is_single
from ..._core.spatial import along, is_half_without_kernels, with_wide_floats
from ..._core.tensors import is_eager, is_tensor, is_tracked

__all__ = ["batch_norm", "group_norm", "instance_norm", "layer_norm", "local_response_norm", "rms_norm"]


def _is_trained(tensor: Tensor | None) -> bool:
    return tensor is not None and not tensor.stop_gradient


def _affine(standardized: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    result = standardized if weight is None else standardized * weight
    return cast(result if bias is None else result + bias, standardized.dtype)


def _affine_by_channel(standardized: Tensor, *vectors: Tensor | None) -> Tensor:
    return _affine(standardized, *(part if part is None else along(1, standardized.ndim, part) for part in vectors))


def _statistics_dtype(input: Tensor) -> DType:
    """The kernels want their vectors in single precision even for 16-bit inputs."""
    return paddle.float64 if input.dtype == paddle.float64 else paddle.float32


def _vector(values: Tensor | None, channels: int, dtype: DType) -> Tensor | None:
    if values is None:
        return None
    if values.shape != [channels]:
        if math.prod(values.shape) != channels:
            raise RuntimeError(f"expected a value for each of {channels} channels, not the shape {list(values.shape)}")
        values = values.flatten()
    return cast(values, dtype)


def _track(running: Tensor, current: Tensor, momentum: Any) -> None:
    """Move a running statistic towards its value in this batch."""
    memory = fresh_body(running) if is_eager(running) else running  # as in torch, an earlier graph does not notice
    if current.shape != memory.shape:
        current = current.reshape(memory.shape)
    moved = paddle.lerp(cast(memory, current.dtype), current, cast(momentum, current.dtype))
    paddle.assign(cast(moved, memory.dtype), memory)


def _track_on_host(running: Any, mean: Tensor, inverse_std: Tensor, eps: float, count: int, momentum: float) -> None:
    """The same for the mean and the variance, which are too short to be worth Paddle's kernels."""
    arrays: Any = (elements_of(mean), elements_of(inverse_std), *map(host_array, running))
    means, inverses, *memories = arrays
    with np.errstate(all="ignore"):
        variances = np.maximum(inverses**-2 - eps, 0) * (count / (count - 1))
        for memory, current in zip(memories, (means, variances), strict=True):
            memory += momentum * (current.reshape(memory.shape) - memory)


def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: Any = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    shape = input.shape
    if list(shape) == [0]:
        return input.clone()
    if len(shape) > 5 or is_half_without_kernels(input):
        simple = widened(input).flatten(2) if len(shape) > 5 else widened(input)
        result = batch_norm(simple, running_mean, running_var, weight, bias, training, momentum, eps)
        return cast(result, input.dtype).reshape(shape)
    channels, dtype = shape[1], _statistics_dtype(input)
    scale, shift = _vector(weight, channels, dtype), _vector(bias, channels, dtype)
    if _is_trained(scale) != _is_trained(shift) or 0 in shape:
        standardized = (
            input.clone()
            if 0 in shape
            else batch_norm(input, running_mean, running_var, None, None, training, momentum, eps)
        )
        return _affine_by_channel(standardized, scale, shift)
    if not training:
        if running_mean is None or running_var is None:
            raise RuntimeError("running_mean and running_var are needed outside training")
        mean, variance = _vector(running_mean, channels, dtype), _vector(running_var, channels, dtype)
        return F.batch_norm(input, mean, variance, scale, shift, training=False, epsilon=float(eps))

    count = shape[0] * math.prod(shape[2:])
    if is_eager(input) and count == 1:
        raise ValueError(f"Expected more than 1 value per channel when training, got input size {list(shape)}")
    # Paddle's own running variance is biased, so it goes to scratch tensors.
    # These must differ, or a static graph merges them.
    scratch = (paddle.zeros([channels], dtype), paddle.ones([channels], dtype))
    output, _, _, mean, inverse_std, _ = private.kernels.batch_norm(
        input, *scratch, scale, shift, False, 0.0, float(eps), "NCHW", False, False
    )
    if is_ordinary(running_mean) and is_single(running_var) and is_single(mean) and type(momentum) is float:
        _track_on_host((running_mean, running_var), mean, inverse_std, float(eps), count, momentum)
    elif running_mean is not None and running_var is not None:
        count = count.astype(dtype) if is_tensor(count) else count
        variance = F.relu(inverse_std.detach() ** -2 - eps) * (count / (count - 1))
        _track(running_mean, mean.detach(), momentum)
        _track(running_var, variance, momentum)
    return output


def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    if not use_input_stats:
        return batch_norm(input, running_mean, running_var, weight, bias, False, momentum, eps)
    if input.ndim > 5 or is_half_without_kernels(input):
        result = instance_norm(widened(input).flatten(2), running_mean, running_var, weight, bias, True, momentum, eps)
        return cast(result, input.dtype).reshape(input.shape)
    if is_eager(input) and math.prod(input.shape[2:]) == 1:
        raise ValueError(f"Expected more than 1 spatial element when training, got input size {list(input.shape)}")
    if running_mean is not None and running_var is not None:
        instances = widened(input.detach()).flatten(2)
        _track(running_mean, instances.mean(axis=2).mean(axis=0), momentum)
        _track(running_var, paddle.var(instances, axis=2).mean(axis=0), momentum)
    channels, dtype = input.shape[1], _statistics_dtype(input)
    scale, shift = _vector(weight, channels, dtype), _vector(bias, channels, dtype)
    if _is_trained(input) and _is_trained(scale) and shift is None and is_eager(input):
        shift = tracked_alias(paddle.zeros_like(scale))  # higher derivatives are torch's only inside the kernel
    if _is_trained(input) and _is_trained(scale) and _is_trained(shift):
        return F.instance_norm(input, weight=scale, bias=shift, eps=float(eps))
    return _affine_by_channel(F.instance_norm(input, eps=float(eps)), scale, shift)


@wide_on_cards
def group_norm(
    input: Tensor, num_groups: int, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-5
) -> Tensor:
    if weight is None:
        weight = paddle.ones([input.shape[1]], input.dtype)
    if is_eager(input) and input.place.is_cpu_place() and 0 not in input.shape:
        # The CPU kernel takes the variance from the squares, which loses its digits beside a large mean.
        groups = input.reshape([input.shape[0], int(num_groups), -1])
        input = (groups - groups.detach().mean(-1, keepdim=True)).reshape(input.shape)
    return F.group_norm(input, int(num_groups), weight=weight, bias=bias, epsilon=float(eps))


@wide_on_cards
@with_wide_floats
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    if weight is not None and weight.stop_gradient and is_tracked(input):
        return _affine(layer_norm(input, normalized_shape, None, None, eps), weight, bias)
    shape = [int(size) for size in normalized_shape]
    if input.ndim == len(shape):  # the kernel needs a batch axis
        return layer_norm(input.unsqueeze(0), shape, weight, bias, eps).squeeze(0)
    if eps < 0:  # which the kernel refuses
        axes = list(range(-len(shape), 0))
        centered = input - input.mean(axes, keepdim=True)
        return _affine(centered * paddle.rsqrt((centered * centered).mean(axes, keepdim=True) + eps), weight, bias)
    if eps > 1e-3:  # the kernel's limit; scaling the input scales its variance, and nothing else
        input, eps = input * math.sqrt(1e-5 / eps), 1e-5
    if len(shape) > 1:
        weight, bias = _flat(weight, shape), _flat(bias, shape)
    return F.layer_norm(input, shape, weight, bias, float(eps))


def _flat(parameter: Tensor | None, shape: list[int]) -> Tensor | None:
    if parameter is not None and list(parameter.shape) != shape:
        raise RuntimeError(f"expected a parameter of the normalized shape {shape}, not {list(parameter.shape)}")
    return parameter if parameter is None else parameter.flatten()


def rms_norm(
    input: Tensor, normalized_shape: Sequence[int], weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    rank = len(normalized_shape)
    if list(input.shape[-rank:]) != list(normalized_shape):
        raise RuntimeError(f"the input {list(input.shape)} does not end in the shape {list(normalized_shape)}")
    wide = widened(input)
    eps = paddle.finfo(wide.dtype).eps if eps is None else eps
    result = wide * paddle.rsqrt(paddle.mean(wide * wide, axis=list(range(-rank, 0)), keepdim=True) + eps)
    return cast(result if weight is None else result * cast(weight, wide.dtype), input.dtype)


def local_response_norm(input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> Tensor:
    if input.is_floating_point():
        return F.local_response_norm(input, size, alpha, beta, k)
    if 0 in input.shape:
        return input
    margins = [0, 0, size // 2, (size - 1) // 2] + [0, 0] * (input.ndim - 2)
    squares = F.pad(input * input, margins)
    means = sum(squares[:, start : start + input.shape[1]] for start in range(size)) // size
    return cast(input, paddle.float32) / (cast(means, paddle.float32) * alpha + k) ** beta
