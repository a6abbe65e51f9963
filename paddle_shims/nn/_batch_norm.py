"""Normalization layers that can keep running statistics."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.dtypes import DType, default_dtype
from .._core.spatial import as_batch
from . import init
from ._module import Module
from ._parameter import empty_parameter
from ._settings import settings
from .functional._normalization import batch_norm, instance_norm

__all__ = [
    "BatchNorm1d",
    "BatchNorm2d",
    "BatchNorm3d",
    "InstanceNorm1d",
    "InstanceNorm2d",
    "InstanceNorm3d",
    "_BatchNorm",
    "_InstanceNorm",
    "_NormBase",
]


class _NormBase(Module):
    __constants__ = ["track_running_stats", "momentum", "eps", "num_features", "affine"]
    _version = 2
    _input_ranks: tuple[int, ...] = ()

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: DType = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        for name, exists in (("weight", affine), ("bias", affine and bias)):
            self.register_parameter(name, empty_parameter(num_features, device=device, dtype=dtype) if exists else None)
        shape, dtype = [int(num_features)], dtype or default_dtype()
        buffers = {
            "running_mean": paddle.zeros(shape, dtype, device=device),
            "running_var": paddle.ones(shape, dtype, device=device),
            "num_batches_tracked": paddle.zeros([], "int64", device=device),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            init.zeros_(self.running_mean)
            init.ones_(self.running_var)
            init.zeros_(self.num_batches_tracked)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        if self.affine:
            init.ones_(self.weight)
            if self.bias is not None:
                init.zeros_(self.bias)

    def _check_input_dim(self, input: Tensor) -> None:
        if not self._input_ranks:
            raise NotImplementedError(f"{type(self).__name__} must define _check_input_dim")
        if input.ndim not in self._input_ranks:
            expected = " or ".join(f"{rank}D" for rank in self._input_ranks)
            raise ValueError(f"expected {expected} input (got {input.ndim}D input)")

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, {settings(self, 'eps', 'momentum', 'affine')}, bias={self.bias is not None}, "
            f"track_running_stats={self.track_running_stats}"
        )

    def _load_from_state_dict(
        self, state_dict: dict[str, Any], prefix: str, local_metadata: dict[str, Any], *args: Any, **kwargs: Any
    ) -> None:
        # Early checkpoints lack the counter.
        if local_metadata.get("version", 1) < 2 and self.track_running_stats and self.num_batches_tracked is not None:
            state_dict.setdefault(f"{prefix}num_batches_tracked", self.num_batches_tracked)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *args, **kwargs)


class _BatchNorm(_NormBase):
    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum
        if self.training and not self.track_running_stats:
            mean = variance = None
        elif self.training and self.num_batches_tracked is not None:
            count = self.num_batches_tracked + 1
            private.kernels.assign_out_(count, self.num_batches_tracked)
            if momentum is None:  # the plain average of all batches so far
                momentum = 1 / count.astype("float64")
        uses_batch = self.training or (mean is None and variance is None)
        momentum = 0.0 if momentum is None else momentum
        return batch_norm(input, mean, variance, self.weight, self.bias, uses_batch, momentum, self.eps)


class BatchNorm1d(_BatchNorm):
    _input_ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    _input_ranks = (4,)


class BatchNorm3d(_BatchNorm):
    _input_ranks = (5,)


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: DType = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)

    def _get_no_batch_dim(self) -> int:
        return self._input_ranks[0]

    def _apply_instance_norm(self, input: Tensor) -> Tensor:
        uses_input = self.training or not self.track_running_stats
        statistics = (self.running_mean, self.running_var)
        return instance_norm(input, *statistics, self.weight, self.bias, uses_input, self.momentum or 0.0, self.eps)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        return as_batch(self._apply_instance_norm, self._get_no_batch_dim() - 1, input)


class InstanceNorm1d(_InstanceNorm):
    _input_ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    _input_ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    _input_ranks = (4, 5)
