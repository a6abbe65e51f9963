"""Conversions and attributes of tensors that Paddle lacks, or has with fewer arguments."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._core.devices import gpu_index, is_on_card, names_meta, vendor_count
from .._core.dtypes import cast
from .._core.lazy import deferred
from .._core.meta import is_meta
from .._core.moving import is_pinned, moved, pinned
from .._core.patching import Function, original
from .._core.tensors import is_eager, is_tensor
from .._core.writing import write
from .._ops import conversions
from .deciding import (
    Arguments,
    Keywords,
    always,
    argument,
    has_keyword,
    lacks_kernel,
)
from .registry import add, divert

_TAKE_A_MEMORY_FORMAT = "clone contiguous cpu float double half bfloat16 cfloat cdouble long int short char byte bool"


def _in_any_memory_format(name: str) -> Callable[..., Tensor]:
    def convert(self: Tensor, memory_format: Any = None) -> Tensor:
        if not is_eager(self) and name in ("cpu", "contiguous"):
            return self
        return original(getattr(type(self), name))(self)

    return convert


for _name in _TAKE_A_MEMORY_FORMAT.split():
    divert(_name, _in_any_memory_format(_name), has_keyword("memory_format"))


def _moving_to(kind: str) -> Function:
    def move(self: Tensor, device: Any = None, non_blocking: bool = False, memory_format: Any = None) -> Tensor:
        return moved(self, kind if device is None else f"{kind}:{gpu_index(device)}", non_blocking)

    return move


def _numpy(self: Tensor, *, force: bool = False) -> np.ndarray:
    return np.asarray(original(Tensor.numpy)(self))


def _fill(self: Tensor, value: Any) -> Tensor:
    if is_tensor(value) and math.prod(value.shape) != 1:
        raise RuntimeError(f"fill_ needs one value, not a tensor of shape {list(value.shape)}")
    return write(self, cast(value, self.dtype).reshape([]))


def _is_set_to(self: Tensor, tensor: Tensor) -> bool:
    same_view = (self.shape, self.strides, self.offset) == (tensor.shape, tensor.strides, tensor.offset)
    return same_view and private.shares_memory(self, tensor)


def _to_dense(self: Tensor, dtype: Any = None) -> Tensor:
    return self if dtype is None else cast(self, dtype)


def _dim_order(self: Tensor) -> tuple[int, ...]:
    return tuple(sorted(range(self.ndim), key=lambda axis: -self.strides[axis]))


def _is_refused_target(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """torch reads a number as a GPU, and Python's number types as dtypes."""
    targets = (*args[1:3], kwargs.get("device"), kwargs.get("dtype"))
    is_odd = any(type(target) is int or isinstance(target, type) or names_meta(target) for target in targets)
    if not kwargs and len(args) == 2 and not is_odd:
        return not is_eager(args[0]) and not isinstance(args[1], paddle.dtype)
    is_missing = (
        len(args) == 1 and kwargs.get("device") is None and kwargs.get("dtype") is None and "other" not in kwargs
    )
    return is_odd or is_missing or not is_eager(args[0]) or not {"memory_format", "tensor"}.isdisjoint(kwargs)


def _is_tensor_value(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    value = argument(args, kwargs, 1, "value")
    return is_tensor(value) or isinstance(value, complex | np.generic)


def _is_torchs_move(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return {"device_id", "blocking"}.isdisjoint(kwargs)


def _shared(name: str) -> Function:
    return deferred("_core.shared_memory", name)


divert("to", conversions.to, _is_refused_target, data=None)
divert("cuda", _moving_to("cuda"), _is_torchs_move)
for _name in ("npu", "xpu"):
    divert(_name, _moving_to(_name), _is_torchs_move, owners=[Tensor])
    add(f"is_{_name}", property(lambda self: vendor_count() > 0 and is_on_card(self)), [Tensor])
divert("numpy", _numpy, has_keyword("force"), owners=[Tensor])
divert("pin_memory", lambda self, device=None: pinned(self), always, owners=[Tensor])
divert("fill_", _fill, _is_tensor_value, lacks_kernel("fill"), data=None)
divert("zero_", lambda self: _fill(self, 0), lacks_kernel("fill"))
add("share_memory_", _shared("share"), [Tensor])
add("is_shared", _shared("is_shared"), [Tensor])
for _name in ("to_sparse", "to_sparse_csc", "sparse_mask"):
    add(_name, deferred("_derived.sparse_tensors", _name), [Tensor])
divert("to_dense", _to_dense, lambda data, args, kwargs: args[0].is_dense(), owners=[Tensor])
add("nelement", conversions.numel)
for _name in ("is_nonzero", "is_same_size", "is_signed"):
    add(_name, getattr(conversions, _name))
add("is_set_to", _is_set_to, [Tensor])
add("dim_order", _dim_order, [Tensor])
add("storage_offset", lambda self: self.offset // self.element_size(), [Tensor])
add("is_pinned", lambda self, device=None: is_pinned(self), [Tensor])
add("nbytes", property(lambda self: conversions.numel(self) * self.element_size()))
add("is_cpu", property(lambda self: not is_on_card(self)), [Tensor])
add("is_meta", property(is_meta))
# Kinds of tensor and device that converted code cannot make.
for _name in ("mps", "xla", "ipu", "mtia", "maia", "vulkan", "mkldnn", "nested", "quantized"):
    add(f"is_{_name}", property(lambda self: False))
