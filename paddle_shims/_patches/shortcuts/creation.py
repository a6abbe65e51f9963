"""New tensors, on a machine without cards."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ..._core import meta
from ..._core.devices import gpu_count
from ..._core.dtypes import default_dtype
from ..._core.host_arrays import TENSOR_DTYPES, are_numbers, host_tensor
from ..._core.tensors import SEQUENCES, sizes_in
from ..._private import kernels
from .declaring import COMMON, NUMERIC, shortcut
from .values import names_only_device

_HOST = paddle.CPUPlace()
_SIZES = SEQUENCES | {int}
_FILLS = frozenset((int, float, bool))
_DATA = frozenset((np.ndarray, list, tuple, int, float, bool))
_ARRAY_DTYPES = {id(dtype): kind for kind, dtype in TENSOR_DTYPES.items() if id(dtype) in COMMON}
_INT64, _SINGLE = paddle.int64, paddle.float32


def _is_host(device: Any) -> bool:
    return not meta.users if device is None else names_only_device(device)


def _filled(shape: list[int] | None, value: Any, dtype: Any, device: Any) -> Tensor | None:
    dtype = default_dtype() if dtype is None else dtype
    if shape is None or id(dtype) not in COMMON or not _is_host(device):
        return None
    return kernels.full(shape, value, dtype, _HOST)


def _constants(name: str, value: int) -> None:
    @shortcut(name, [paddle], _SIZES)
    def make(*sizes: Any, dtype: Any = None, device: Any = None) -> Tensor | None:
        if dtype is None and len(sizes) == 2 and type(sizes[0]) is not int:
            dtype, sizes = sizes[1], sizes[:1]
        return _filled(sizes_in(sizes) if sizes != ([],) else [], value, dtype, device)

    @shortcut(f"new_{name}", [Tensor])
    def make_beside(x: Tensor, /, *sizes: Any, dtype: Any = None) -> Tensor | None:
        return _filled(sizes_in(sizes), value, x.dtype if dtype is None else dtype, None)

    @shortcut(f"{name}_like", [paddle])
    def make_like(x: Tensor, /, dtype: Any = None) -> Tensor | None:
        return _filled(list(x.shape), value, x.dtype if dtype is None else dtype, None) if x.is_dense() else None


def _full(shape: Any, fill_value: Any, /, dtype: Any = None, *, device: Any = None) -> Tensor | None:
    if type(fill_value) not in _FILLS or (dtype is None and type(fill_value) is bool):
        return None
    return _filled(sizes_in((shape,)) if shape else [], fill_value, dtype, device)


def _full_like(x: Tensor, fill_value: Any, /) -> Tensor | None:
    is_plain = type(fill_value) in _FILLS and x.dtype is _SINGLE and abs(fill_value) < 1e38 and x.is_dense()
    return _filled(list(x.shape), fill_value, _SINGLE, None) if is_plain else None


def _arange(*bounds: Any, dtype: Any = None, device: Any = None) -> Tensor | None:
    dtype = _INT64 if dtype is None else dtype
    if sizes_in(bounds) is None or len(bounds) > 3 or id(dtype) not in NUMERIC or not _is_host(device):
        return None
    is_exact = range(*bounds) and max(map(abs, bounds)) < 2**24
    return host_tensor(np.arange(*bounds, dtype=_ARRAY_DTYPES[id(dtype)])) if is_exact else None


def _to_tensor(data: Any, /, dtype: Any = None, place: Any = None) -> Tensor | None:
    if not _is_host(place) or (type(data) in SEQUENCES and not are_numbers(data)):
        return None
    array = np.asarray(data)
    if dtype is None and array is not data and array.dtype.kind == "f":
        dtype = default_dtype()
    if array.dtype not in TENSOR_DTYPES or not array.size:
        return None
    return host_tensor(array if dtype is None else array.astype(_ARRAY_DTYPES[id(dtype)], copy=False))


if not gpu_count():
    _constants("zeros", 0)
    _constants("ones", 1)
    shortcut("full", [paddle], SEQUENCES)(_full)
    shortcut("full_like", [paddle])(_full_like)
    shortcut("arange", [paddle], frozenset((int,)))(_arange)
    shortcut("to_tensor", [paddle], _DATA)(_to_tensor)
    shortcut("from_numpy", [paddle], frozenset((np.ndarray,)))(lambda array, /: _to_tensor(array))
