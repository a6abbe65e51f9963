"""Layers that learn their input size from the first call, or from a state dict."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.dtypes import DType, default_dtype
from .._core.layers import replace_data
from ._batch_norm import BatchNorm1d, BatchNorm2d, BatchNorm3d, InstanceNorm1d, InstanceNorm2d, InstanceNorm3d
from ._convolution import Conv1d, Conv2d, Conv3d, ConvTranspose1d, ConvTranspose2d, ConvTranspose3d
from ._linear import Linear
from ._parameter import Parameter

__all__ = [
    "LazyBatchNorm1d",
    "LazyBatchNorm2d",
    "LazyBatchNorm3d",
    "LazyConv1d",
    "LazyConv2d",
    "LazyConv3d",
    "LazyConvTranspose1d",
    "LazyConvTranspose2d",
    "LazyConvTranspose3d",
    "LazyInstanceNorm1d",
    "LazyInstanceNorm2d",
    "LazyInstanceNorm3d",
    "LazyLinear",
    "LazyModuleMixin",
    "UninitializedBuffer",
    "UninitializedParameter",
    "UninitializedTensorMixin",
    "is_lazy",
]


class UninitializedTensorMixin:
    """An empty tensor that `materialize` turns into an ordinary one. It stays the object that an optimizer holds."""

    cls_to_become: type

    def materialize(self: Any, shape: Any, device: Any = None, dtype: DType = None) -> None:
        sizes = [shape] if isinstance(shape, int) else [int(size) for size in shape]
        replace_data(self, paddle.empty(sizes, dtype or self.dtype, device=device or self.place))
        self.__class__ = self.cls_to_become

    def __deepcopy__(self: Any, memo: dict[int, Any]) -> Any:
        return memo.setdefault(id(self), type(self)(not self.stop_gradient, self.place, self.dtype))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    __str__ = __repr__


class UninitializedParameter(UninitializedTensorMixin, Parameter):
    cls_to_become = paddle.nn.Parameter

    def __new__(cls, requires_grad: bool = True, device: Any = None, dtype: DType = None) -> Any:
        return Parameter.__new__(cls, paddle.empty([0], dtype or default_dtype(), device=device), requires_grad)


class _Buffer(Tensor):
    """Python cannot turn an object into a `Tensor` itself, which is written in C++."""


class UninitializedBuffer(UninitializedTensorMixin, _Buffer):
    cls_to_become = _Buffer

    def __init__(
        self, requires_grad: bool = False, device: Any = None, dtype: DType = None, persistent: bool = True
    ) -> None:
        Tensor.__init__(self, paddle.empty([0], dtype or default_dtype(), device=device))
        self.stop_gradient, self._buffer_is_persistent = not requires_grad, persistent


def is_lazy(param: object) -> bool:
    return isinstance(param, UninitializedTensorMixin)


class LazyModuleMixin:
    """Calls `initialize_parameters` with the arguments of the first call, and then becomes `cls_to_become`."""

    cls_to_become: type | None = None
    _awaits_first_call = True

    def __call__(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not self._awaits_first_call:
            return super().__call__(*args, **kwargs)  # type: ignore[misc]
        self.initialize_parameters(*args, **kwargs)
        if self.has_uninitialized_params():
            raise RuntimeError(f"{type(self).__name__}.initialize_parameters left a tensor uninitialized")
        self._awaits_first_call = False
        self.__class__ = self.cls_to_become or type(self)
        return self(*args, **kwargs)

    def initialize_parameters(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define initialize_parameters")

    def has_uninitialized_params(self) -> bool:
        return bool(self._uninitialized())

    def _uninitialized(self: Any) -> dict[str, Any]:
        return {name: tensor for name, tensor in {**self._parameters, **self._buffers}.items() if is_lazy(tensor)}

    def _apply(self: Any, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Any:
        waiting = [name for name, buffer in self._buffers.items() if is_lazy(buffer)]
        super()._apply(fn, recurse)  # type: ignore[misc]
        for name in waiting:  # a cast or a move gives an ordinary tensor
            self._buffers[name] = UninitializedBuffer(device=self._buffers[name].place, dtype=self._buffers[name].dtype)
        return self

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars)  # type: ignore[misc]
        destination.update({prefix + name: tensor for name, tensor in self._uninitialized().items()})

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any, **kwargs: Any) -> None:
        for name, tensor in self._uninitialized().items():
            if (stored := state_dict.get(prefix + name)) is not None and not is_lazy(stored):
                tensor.materialize(stored.shape)
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)  # type: ignore[misc]


class _LazyLayer(LazyModuleMixin):
    """Is built with an input size of 0, and then has its tensors replaced by uninitialized ones."""

    def _forget(self: Any, *names: str) -> None:
        for name in names:
            if (tensor := getattr(self, name)) is not None:
                kind = UninitializedParameter if name in self._parameters else UninitializedBuffer
                setattr(self, name, kind(device=tensor.place, dtype=tensor.dtype))

    def _materialize(self: Any, **shapes: list[int]) -> None:
        if missing := self._uninitialized():
            for name, tensor in missing.items():
                tensor.materialize(shapes[name])
            self.reset_parameters()

    def _has_size(self: Any) -> bool:
        """While the layer is being built it must draw nothing."""
        return self.weight is None or 0 not in self.weight.shape

    def reset_parameters(self) -> None:
        if not self.has_uninitialized_params() and self._has_size():
            super().reset_parameters()  # type: ignore[misc]


class LazyLinear(_LazyLayer, Linear):
    cls_to_become = Linear

    def __init__(self, out_features: int, bias: bool = True, device: Any = None, dtype: DType = None) -> None:
        super().__init__(0, out_features, bias, device, dtype)
        self._forget("weight", "bias")

    def initialize_parameters(self, input: Tensor) -> None:
        self.in_features = input.shape[-1]
        self._materialize(weight=[self.out_features, self.in_features], bias=[self.out_features])


class _LazyConv(_LazyLayer):
    def __init__(self: Any, out_channels: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(0, out_channels, *args, **kwargs)  # type: ignore[call-arg]
        self._forget("weight", "bias")

    def initialize_parameters(self: Any, input: Tensor, *args: Any, **kwargs: Any) -> None:
        self.in_channels = input.shape[-self._spatial_rank - 1]
        if self.in_channels % self.groups:
            raise ValueError(f"{self.in_channels} input channels cannot form {self.groups} groups")
        self._materialize(weight=self._weight_shape(), bias=[self.out_channels])


class _LazyNorm(_LazyLayer):
    _FEATURE_VECTORS = ("weight", "bias", "running_mean", "running_var")

    def __init__(
        self: Any,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: DType = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(0, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)  # type: ignore[call-arg]
        self._forget(*self._FEATURE_VECTORS)

    def initialize_parameters(self: Any, input: Tensor) -> None:
        self.num_features = input.shape[1]
        self._materialize(**dict.fromkeys(self._FEATURE_VECTORS, [self.num_features]))


class LazyConv1d(_LazyConv, Conv1d):
    cls_to_become = Conv1d


class LazyConv2d(_LazyConv, Conv2d):
    cls_to_become = Conv2d


class LazyConv3d(_LazyConv, Conv3d):
    cls_to_become = Conv3d


class LazyConvTranspose1d(_LazyConv, ConvTranspose1d):
    cls_to_become = ConvTranspose1d


class LazyConvTranspose2d(_LazyConv, ConvTranspose2d):
    cls_to_become = ConvTranspose2d


class LazyConvTranspose3d(_LazyConv, ConvTranspose3d):
    cls_to_become = ConvTranspose3d


class LazyBatchNorm1d(_LazyNorm, BatchNorm1d):
    cls_to_become = BatchNorm1d


class LazyBatchNorm2d(_LazyNorm, BatchNorm2d):
    cls_to_become = BatchNorm2d


class LazyBatchNorm3d(_LazyNorm, BatchNorm3d):
    cls_to_become = BatchNorm3d


class LazyInstanceNorm1d(_LazyNorm, InstanceNorm1d):
    cls_to_become = InstanceNorm1d


class LazyInstanceNorm2d(_LazyNorm, InstanceNorm2d):
    cls_to_become = InstanceNorm2d


class LazyInstanceNorm3d(_LazyNorm, InstanceNorm3d):
    cls_to_become = InstanceNorm3d
