"""Autocast, by torch's lists of operators.

Without 16-bit kernels, products round their operands and their result and accumulate in float32, as torch's do.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.autocasting import each_float, lowered_on_cards, product, wide, wide_on_cards, wide_on_host
from .._core.devices import gpu_count
from .._core.dtypes import DType, cast
from .._core.patching import Function
from .._core.spatial import is_half_without_kernels
from .deciding import (
    Arguments,
    Keywords,
    Test,
    lacks_kernel,
    mixes_dtypes,
    tensors_among,
)
from .registry import divert, wrap

_PRODUCTS = "matmul __matmul__ __rmatmul__ mm bmm addmm baddbmm einsum prelu vecdot"
_PRODUCTS += "".join(f" conv{rank}d conv{rank}d_transpose" for rank in (1, 2, 3))
_PRODUCTS_ON_CARDS = "mv multi_dot"
_WIDE_ON_HOST = "adaptive_avg_pool3d adaptive_max_pool3d as_complex avg_pool3d cdist max_pool3d polar trace"
_WIDE_ON_CARDS = """
    __pow__ __rpow__ __rtruediv__ acos asin cdist cosh cosine_similarity cumprod cumsum dist erfinv exp expm1 group_norm
    interpolate layer_norm log log10 log1p log2 log_softmax logsumexp norm normalize pdist pow prod reciprocal renorm
    rsqrt sinh softmax softplus sum tan
"""


def _in_float32(own: Function, *args: Any, **kwargs: Any) -> Any:
    """For what receives a 16-bit result: compute in float32, and keep the type of the first input."""
    dtypes: list[DType] = []

    def widened(tensor: Tensor) -> Tensor:
        dtypes.append(tensor.dtype)
        return cast(tensor, paddle.float32)

    wide_args, wide_kwargs = each_float(widened, (args, kwargs))
    result = own(*wide_args, **wide_kwargs)
    return each_float(lambda tensor: cast(tensor, dtypes[0]), result) if dtypes else result


def _has_halves(name: str) -> Test:
    is_kept = name in ("embedding", "pad")  # they only move elements, and widening a table would be slow
    lacks = lacks_kernel("embedding" if name == "embedding" else "pad3d")

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        halves = tuple(filter(is_half_without_kernels, tensors_among((*args, *kwargs.values()))))
        return bool(halves) and bool(not is_kept or lacks(halves, args, kwargs))

    return test


def _promoting(own: Function) -> Function:
    widening = wide_on_cards(own)
    return lambda *args, **kwargs: (widening if mixes_dtypes(args, args, kwargs) else own)(*args, **kwargs)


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
for _name in _WIDE_ON_HOST.split():
    wrap(_name, wide_on_host, _owners(_name), _WHY)
if gpu_count():
    wrap("dot", _promoting, _owners("dot"), _WHY)
    for _names, _wrapper in ((_PRODUCTS_ON_CARDS, lowered_on_cards), (_WIDE_ON_CARDS, wide_on_cards)):
        for _name in _names.split():
            wrap(_name, _wrapper, _owners(_name), _WHY)
