"""Initial weights with torch's distributions."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .arithmetic import _copy_


def _fan_in_init(layer: Any) -> Any:
    """Draw weight and bias uniformly within 1 / sqrt(fan_in)."""
    fan_in = int(layer.weight.numel()) // max(layer.weight.shape[isinstance(layer, paddle.nn.Linear)], 1)
    for parameter in layer.parameters():
        parameter.data.uniform_(-(max(fan_in, 1) ** -0.5), max(fan_in, 1) ** -0.5)
    return layer


def _attention_init(layer: Any) -> Any:
    """The bias of the output starts at zero."""
    if layer.out_proj.bias is not None:
        layer.out_proj.bias.data.zero_()
    return layer


def _fans(tensor: Tensor) -> tuple[int, int]:
    """Of a weight whose axes are output, input and then those of a kernel."""
    count = int(tensor.numel())
    return count // tensor.shape[0], count // tensor.shape[1]


def _constant_(tensor: Tensor, val: Any) -> Tensor:
    tensor.data.fill_(float(val))
    return tensor


def _normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> Tensor:
    tensor.data.normal_(float(mean), float(std))
    return tensor


def _uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> Tensor:
    _copy_(tensor.data, paddle.rand(tensor.shape, device=tensor.place) * (b - a) + a)
    return tensor


def _trunc_normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0) -> Tensor:
    _copy_(tensor.data, _drawn(tensor, paddle.nn.initializer.TruncatedNormal(mean, std, a, b)))
    return tensor


def _orthogonal_(tensor: Tensor, gain: float = 1) -> Tensor:
    _copy_(tensor.data, _drawn(tensor, paddle.nn.initializer.Orthogonal(float(gain))))
    return tensor


def _drawn(like: Tensor, initializer: Any) -> Tensor:
    return paddle.create_parameter(like.shape, "float32", default_initializer=initializer).detach()


def _xavier_uniform_(tensor: Tensor, gain: float = 1.0) -> Tensor:
    bound = gain * (6 / sum(_fans(tensor))) ** 0.5
    return _uniform_(tensor, -bound, bound)


def _xavier_normal_(tensor: Tensor, gain: float = 1.0) -> Tensor:
    return _normal_(tensor, 0, gain * (2 / sum(_fans(tensor))) ** 0.5)


def _kaiming_normal_(tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu") -> Tensor:
    fan = _fans(tensor)[("fan_in", "fan_out").index(mode.lower())]
    return _normal_(tensor, 0, paddle.nn.init.calculate_gain(nonlinearity, a) / fan**0.5)


def _kaiming_uniform_(tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu") -> Tensor:
    fan = _fans(tensor)[("fan_in", "fan_out").index(mode.lower())]
    bound = paddle.nn.init.calculate_gain(nonlinearity, a) * (3 / fan) ** 0.5
    return _uniform_(tensor, -bound, bound)
