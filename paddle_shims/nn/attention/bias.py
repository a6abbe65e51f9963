"""`torch.nn.attention.bias`: causal masks for queries and keys of different lengths."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ..._core.lazy import lazy_namespace


def _visible(queries: int, keys: int, offset: int) -> Tensor:
    return paddle.arange(keys) <= paddle.arange(queries).unsqueeze(1) + offset


def causal_upper_left(queries: int, keys: int, /) -> Tensor:
    return _visible(queries, keys, 0)


def causal_lower_right(queries: int, keys: int, /) -> Tensor:
    return _visible(queries, keys, keys - queries)


__getattr__ = lazy_namespace(__name__)
