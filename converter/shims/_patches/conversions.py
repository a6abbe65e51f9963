"""Conversions and attributes of tensors that Paddle lacks, or has with fewer arguments."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.dtypes import cast
from .._core.factories import as_place, pinned
from .._core.patching import add, original, rescue
from .._core.tensors import is_eager, is_tensor
from .._core.writing import write
from .._ops import conversions
from ._in_place import rescue_in_place

_TAKE_A_MEMORY_FORMAT = "clone contiguous cpu float double half bfloat16 cfloat cdouble long int short char byte bool"


def _in_any_memory_format(name: str) -> Callable[..., Tensor]:
    def convert(self: Tensor, memory_format: Any = None) -> Tensor:
        if not is_eager(self) and name in ("cpu", "contiguous"):
            return self
        return original(getattr(type(self), name))(self)

    return convert


for _name in _TAKE_A_MEMORY_FORMAT.split():
    rescue(_name, _in_any_memory_format(_name))


def _cuda(self: Tensor, device: Any = None, non_blocking: bool = False, memory_format: Any = None) -> Tensor:
    if not paddle.is_compiled_with_cuda():
        raise RuntimeError("this build of Paddle has no CUDA support")
    index = str(as_place(device)).partition(":")[2]
    return original(type(self).cuda)(self, int(index) if index else None, not non_blocking)


def _numpy(self: Tensor, *, force: bool = False) -> np.ndarray:
    return np.asarray(original(Tensor.numpy)(self))


def _fill(self: Tensor, value: Any) -> Tensor:
    if is_tensor(value) and math.prod(value.shape) != 1:
        raise RuntimeError(f"fill_ needs one value, not a tensor of shape {list(value.shape)}")
    return write(self, cast(value, self.dtype).reshape([]))


def _is_set_to(self: Tensor, tensor: Tensor) -> bool:
    same_view = (self.shape, self.strides, self.offset) == (tensor.shape, tensor.strides, tensor.offset)
    return same_view and self._is_shared_buffer_with(tensor)


def _dim_order(self: Tensor) -> tuple[int, ...]:
    return tuple(sorted(range(self.ndim), key=lambda axis: -self.strides[axis]))


rescue("to", conversions.to)
rescue("cuda", _cuda)
rescue("numpy", _numpy, [Tensor])
rescue("pin_memory", lambda self, device=None: pinned(self) if not paddle.is_compiled_with_cuda() else self, [Tensor])
rescue_in_place("fill_", _fill)
rescue_in_place("zero_", lambda self: _fill(self, 0))
add("nelement", conversions.numel)
for _name in ("is_nonzero", "is_same_size", "is_signed"):
    add(_name, getattr(conversions, _name))
add("is_set_to", _is_set_to, [Tensor])
add("dim_order", _dim_order, [Tensor])
add("storage_offset", lambda self: self.offset // self.element_size(), [Tensor])
add("is_pinned", lambda self, device=None: self.place.is_cuda_pinned_place(), [Tensor])
add("nbytes", property(lambda self: conversions.numel(self) * self.element_size()))
add("is_cpu", property(lambda self: self.place.is_cpu_place() or self.place.is_cuda_pinned_place()), [Tensor])
# Kinds of tensor and device that converted code cannot make.
for _name in ("meta", "mps", "xla", "xpu", "ipu", "mtia", "maia", "vulkan", "mkldnn", "nested", "quantized"):
    add(f"is_{_name}", property(lambda self: False))
