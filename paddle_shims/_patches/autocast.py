"""Autocast, by torch's lists of operators.

Without 16-bit kernels, products round their operands and their result and accumulate in float32, as torch's do.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.autocasting import lowered_dtype, lowered_to, state
from .._core.devices import gpu_count, has_host_kernels, is_on_card
from .._core.dtypes import HALVES, DType, cast
from .._core.patching import Function
from .._core.spatial import is_half_without_kernels
from .._core.tensors import is_tensor
from .deciding import (
    Arguments,
    Keywords,
    Test,
    lacks_kernel,
    tensors_among,
)
from .registry import divert, wrap

_PRODUCTS = "matmul __matmul__ mm bmm addmm baddbmm einsum"
_PRODUCTS += "".join(f" conv{rank}d conv{rank}d_transpose" for rank in (1, 2, 3))
_PRODUCTS_ON_CARDS = "mv multi_dot prelu vecdot"
_WIDE_ON_CARDS = """
    __pow__ __rpow__ __rtruediv__ acos asin cdist cosh cosine_similarity cumprod cumsum dist erfinv exp expm1 group_norm
    interpolate layer_norm log log10 log1p log2 log_softmax logsumexp norm normalize pdist pow prod reciprocal renorm
    rsqrt sinh softmax softplus sum tan
"""


def _each(function: Function, value: Any) -> Any:
    """Apply a function to the tensors of at most 32-bit floats in nested arguments."""
    if type(value) in (list, tuple):
        return type(value)(_each(function, item) for item in value)
    if type(value) is dict:
        return {key: _each(function, item) for key, item in value.items()}
    return function(value) if is_tensor(value) and value.dtype in (*HALVES, paddle.float32) else value


def _first_tensor(args: Arguments, kwargs: Keywords) -> Tensor | None:
    """None for a call that autocast leaves alone."""
    found: list[Tensor] = []
    if kwargs.get("out") is None and kwargs.get("dtype") is None:
        _each(found.append, (args, kwargs))
    return next((tensor for tensor in found if tensor.ndim), found[0]) if found else None


def product(own: Function, only_on_cards: bool = False) -> Function:
    """An operator that autocast runs in the 16-bit type."""

    def call(*args: Any, **kwargs: Any) -> Any:
        first = _first_tensor(args, kwargs) if state.lowered else None
        if first is None or (dtype := lowered_dtype(first)) is None or (only_on_cards and not is_on_card(first)):
            return own(*args, **kwargs)
        working = paddle.float32 if has_host_kernels(first) else dtype
        args, kwargs = _each(lambda tensor: cast(cast(tensor, dtype), working), (args, kwargs))
        with lowered_to(None):
            return _each(lambda tensor: cast(tensor, dtype), own(*args, **kwargs))

    return call


def wide(own: Function, only_on_cards: bool = False) -> Function:
    """An operator that autocast runs in float32."""

    def call(*args: Any, **kwargs: Any) -> Any:
        first = _first_tensor(args, kwargs) if state.lowered else None
        if first is not None and lowered_dtype(first) is not None and (is_on_card(first) or not only_on_cards):
            args, kwargs = _each(lambda tensor: cast(tensor, paddle.float32), (args, kwargs))
        return own(*args, **kwargs)

    return call


def _in_float32(own: Function, *args: Any, **kwargs: Any) -> Any:
    """For what receives a 16-bit result: compute in float32, and keep the type of the first input."""
    dtypes: list[DType] = []

    def widened(tensor: Tensor) -> Tensor:
        dtypes.append(tensor.dtype)
        return cast(tensor, paddle.float32)

    wide_args, wide_kwargs = _each(widened, (args, kwargs))
    result = own(*wide_args, **wide_kwargs)
    return _each(lambda tensor: cast(tensor, dtypes[0]), result) if dtypes else result


def _has_halves(name: str) -> Test:
    is_kept = name in ("embedding", "pad")  # they only move elements, and widening a table would be slow
    lacks = lacks_kernel("embedding" if name == "embedding" else "pad3d")

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        halves = tuple(filter(is_half_without_kernels, tensors_among((*args, *kwargs.values()))))
        return bool(halves) and bool(not is_kept or lacks(halves, args, kwargs))

    return test


def _owners(name: str) -> list[Any]:
    return [owner for owner in (paddle, Tensor, F, paddle.linalg) if callable(getattr(owner, name, None))]


_WHY = "Follows torch's autocast, and computes in float32 where there is no 16-bit kernel."
for _name in F.__all__:
    if not _name.endswith("_"):
        _shim = functools.partial(_in_float32, getattr(F, _name))
        divert(_name, _shim, _has_halves(_name), owners=[F], data=None, why=_WHY)
    if _name.endswith("_loss") or "entropy" in _name or _name == "kl_div":
        wrap(_name, wide, [F], _WHY)
for _name in _PRODUCTS.split():
    wrap(_name, product, _owners(_name), _WHY)
if gpu_count():
    for _names, _wrapper in ((_PRODUCTS_ON_CARDS, product), (_WIDE_ON_CARDS, wide)):
        for _name in _names.split():
            wrap(_name, functools.partial(_wrapper, only_on_cards=True), _owners(_name), _WHY)
