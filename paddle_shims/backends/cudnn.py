"""`torch.backends.cudnn`. Assigning a setting sets Paddle's flag."""

from __future__ import annotations

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

import paddle

from .._core.lazy import lazy_namespace
from .._core.settings import Changed, Setting, allow_tf32_in_convolution, set_flags


def _set_precision(precision: str) -> None:
    if precision != "none":
        allow_tf32_in_convolution(precision == "tf32")


class _Settings(ModuleType):
    enabled = Setting(True, lambda on: set_flags(conv2d_disable_cudnn=not on, conv3d_disable_cudnn=not on))
    benchmark = Setting(False, lambda on: set_flags(cudnn_exhaustive_search=bool(on)))
    benchmark_limit = Setting(10 if paddle.is_compiled_with_cuda() else None)
    deterministic = Setting(False, lambda on: set_flags(cudnn_deterministic=bool(on)))
    allow_tf32 = Setting(True, allow_tf32_in_convolution)
    fp32_precision = Setting("none", _set_precision)


class _Operation(SimpleNamespace):
    fp32_precision = Setting("tf32", _set_precision)


conv, rnn = _Operation(), SimpleNamespace(fp32_precision="tf32")


def is_available() -> bool:
    return paddle.get_cudnn_version() is not None


def is_acceptable(tensor: paddle.Tensor) -> bool:
    is_float = tensor.dtype in (paddle.float16, paddle.float32, paddle.float64)
    return bool(sys.modules[__name__].enabled and tensor.place.is_gpu_place() and is_float and is_available())


def flags(
    enabled: bool = False,
    benchmark: bool = False,
    benchmark_limit: int = 10,
    deterministic: bool = False,
    allow_tf32: bool = True,
    fp32_precision: str = "none",
) -> Changed:
    wanted: dict[str, Any] = {
        "enabled": enabled,
        "benchmark": benchmark,
        "benchmark_limit": benchmark_limit,
        "deterministic": deterministic,
        "allow_tf32": allow_tf32,
        "fp32_precision": fp32_precision,
    }
    return Changed(sys.modules[__name__], wanted)


sys.modules[__name__].__class__ = _Settings
__getattr__ = lazy_namespace(__name__)
