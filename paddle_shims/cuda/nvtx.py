"""`torch.cuda.nvtx`: named ranges for NVIDIA's profilers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import paddle

from .._core.lazy import lazy_namespace


@contextmanager
def range(msg: str, *args: Any, **kwargs: Any) -> Iterator[None]:
    paddle.cuda.nvtx.range_push(msg.format(*args, **kwargs))
    try:
        yield
    finally:
        paddle.cuda.nvtx.range_pop()


__getattr__ = lazy_namespace(__name__)
