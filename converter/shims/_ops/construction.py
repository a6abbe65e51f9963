"""Tensors from Python data and arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.dtypes import DType, cast, result_type
from .._core.tensors import is_tensor

__all__ = ["tensor"]


def tensor(
    data: Any, *, dtype: DType = None, device: Any = None, requires_grad: bool = False, pin_memory: bool = False
) -> Tensor:
    if is_tensor(data):
        result = data.detach().clone()
    else:
        array = np.array(data)
        result = paddle.to_tensor(array, array.dtype)
        if dtype is None and not isinstance(data, np.ndarray | np.generic) and array.dtype.kind in "fc":
            dtype = result_type(array.dtype.type(0).item())
    result = result if dtype is None else cast(result, dtype)
    result = result if device is None else result.to(device)
    result = result.pin_memory() if pin_memory else result
    result.stop_gradient = not requires_grad
    return result
