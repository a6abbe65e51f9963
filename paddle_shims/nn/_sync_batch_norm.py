"""Batch normalization over the batches of all processes."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .._core.custom_nodes import CustomNode
from .._core.dtypes import DType, cast, widened
from .._core.spatial import along
from ._batch_norm import _BatchNorm
from .functional._normalization import _affine_by_channel, _track

__all__ = ["SyncBatchNorm"]


class _SumOverPaddlesRanks(CustomNode):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor) -> Tensor:
        total = tensor.clone()
        paddle.distributed.all_reduce(total)
        return total

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return _SumOverPaddlesRanks.forward(ctx, gradient)


def _sum_over_ranks(group: Any) -> Callable[[Tensor], Tensor] | None:
    """None in a process that works alone. The ranks may also have met by Paddle's `init_parallel_env`."""
    from .. import distributed

    if distributed.is_initialized():
        return partial(distributed.nn.all_reduce, group=group) if distributed.get_world_size(group) > 1 else None
    is_joined = paddle.distributed.is_initialized() and paddle.distributed.get_world_size() > 1
    return _SumOverPaddlesRanks.run if is_joined else None


def synchronised(module: Layer, process_group: Any = None) -> Layer:
    """A batch norm as a `SyncBatchNorm` with the same tensors, and any other module as it is."""
    if not isinstance(module, _BatchNorm):
        return module
    options = (module.eps, module.momentum, module.affine, module.track_running_stats)
    result = SyncBatchNorm(module.num_features, *options, process_group)
    result._parameters.update(module._parameters)
    result._buffers.update(module._buffers)
    private.sublayers(result).update(private.sublayers(module))
    result.training = module.training
    return result


class SyncBatchNorm(_BatchNorm, paddle.nn.SyncBatchNorm):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        process_group: Any = None,
        device: Any = None,
        dtype: DType = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        self.process_group = process_group

    def _check_input_dim(self, input: Tensor) -> None:
        if input.ndim < 2:
            raise ValueError(f"expected at least 2D input (got {input.ndim}D input)")

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or (summed := _sum_over_ranks(self.process_group)) is None:
            return super().forward(input)
        self._check_input_dim(input)
        values, axes = widened(input), [0, *range(2, input.ndim)]
        own_count = values.new_full([1], input.shape[0] * math.prod(input.shape[2:]))
        totals = summed(paddle.concat([values.sum(axes), own_count]))
        count = totals[-1].detach()
        mean = totals[:-1] / count
        # A second exchange, because the mean of squares would lose a small variance beside a large mean.
        centered = values - along(1, input.ndim, mean)
        squares = summed((centered * centered).sum(axes))
        if self.track_running_stats:
            paddle.assign(self.num_batches_tracked + 1, self.num_batches_tracked)
            momentum = 1 / self.num_batches_tracked.astype("float64") if self.momentum is None else self.momentum
            _track(self.running_mean, mean.detach(), momentum)
            _track(self.running_var, squares.detach() / (count - 1), momentum)
        standardized = centered * along(1, input.ndim, paddle.rsqrt(squares / count + self.eps))
        return cast(_affine_by_channel(standardized, self.weight, self.bias), input.dtype)

    @classmethod
    def convert_sync_batchnorm(cls, module: Layer, process_group: Any = None) -> Layer:
        result = synchronised(module, process_group)
        for name, child in list(private.sublayers(result).items()):
            if child is not None and (converted := cls.convert_sync_batchnorm(child, process_group)) is not child:
                setattr(result, name, converted)
        return result
