"""Folding a batch norm's running statistics into the layer before it."""

from __future__ import annotations

import copy
from typing import TypeAlias

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._core.dtypes import cast, widened
from .._parameter import Parameter

__all__ = ["fuse_conv_bn_eval", "fuse_conv_bn_weights", "fuse_linear_bn_eval", "fuse_linear_bn_weights"]

Maybe: TypeAlias = Tensor | None


def fuse_conv_bn_weights(
    conv_w: Tensor,
    conv_b: Maybe,
    bn_rm: Tensor,
    bn_rv: Tensor,
    bn_eps: float,
    bn_w: Maybe,
    bn_b: Maybe,
    transpose: bool = False,
) -> tuple[Tensor, Tensor]:
    gain = paddle.rsqrt(widened(bn_rv) + bn_eps) * (1 if bn_w is None else widened(bn_w))
    bias = ((0 if conv_b is None else widened(conv_b)) - widened(bn_rm)) * gain + (0 if bn_b is None else widened(bn_b))
    weight = widened(conv_w) * gain.reshape([-1 if axis == int(transpose) else 1 for axis in range(conv_w.ndim)])
    return (
        Parameter(cast(weight, conv_w.dtype), not conv_w.stop_gradient),
        Parameter(
            cast(bias, (conv_w if conv_b is None else conv_b).dtype), conv_b is not None and not conv_b.stop_gradient
        ),
    )


def fuse_linear_bn_weights(
    linear_w: Tensor, linear_b: Maybe, bn_rm: Tensor, bn_rv: Tensor, bn_eps: float, bn_w: Tensor, bn_b: Tensor
) -> tuple[Tensor, Tensor]:
    return fuse_conv_bn_weights(linear_w, linear_b, bn_rm, bn_rv, bn_eps, bn_w, bn_b)


def fuse_conv_bn_eval(conv: Layer, bn: Layer, transpose: bool = False) -> Layer:
    if conv.training or bn.training or bn.running_mean is None:
        raise AssertionError("fusing needs both layers in eval mode, and running statistics")
    fused = copy.deepcopy(conv)
    statistics = bn.running_mean, bn.running_var, bn.eps, bn.weight, bn.bias
    fused.weight, fused.bias = fuse_conv_bn_weights(fused.weight, fused.bias, *statistics, transpose)
    return fused


def fuse_linear_bn_eval(linear: Layer, bn: Layer) -> Layer:
    if bn.num_features not in (1, linear.out_features):
        raise AssertionError(f"cannot fuse a norm of {bn.num_features} features into {linear.out_features} outputs")
    return fuse_conv_bn_eval(linear, bn)
