"""The parts of `torch.fft` that Paddle's functions do not cover."""

from __future__ import annotations

import paddle
from paddle import Tensor

from ._core.computing import choose
from ._core.dtypes import DType, cast, default_dtype
from ._core.factories import as_int, factory
from ._core.lazy import lazy_namespace

__all__ = ["fftfreq", "rfftfreq"]
__getattr__ = lazy_namespace(__name__)


@factory
def fftfreq(n: int, d: float = 1.0, *, dtype: DType) -> Tensor:
    n = as_int(n)
    steps = paddle.arange(n, dtype=paddle.float64)
    return cast(choose(steps < (n + 1) // 2, steps, steps - n) / cast(n * d, steps.dtype), dtype or default_dtype())


@factory
def rfftfreq(n: int, d: float = 1.0, *, dtype: DType) -> Tensor:
    n = as_int(n)
    return cast(paddle.arange(n // 2 + 1, dtype=paddle.float64) / cast(n * d, paddle.float64), dtype or default_dtype())
