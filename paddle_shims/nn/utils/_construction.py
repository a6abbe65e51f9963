"""Helpers whose purpose on torch is speed."""

from __future__ import annotations

import inspect
from typing import Any

from paddle.nn import Layer

__all__ = ["convert_conv2d_weight_memory_format", "convert_conv3d_weight_memory_format", "skip_init"]


def skip_init(module_cls: type, *args: Any, **kwargs: Any) -> Layer:
    if not issubclass(module_cls, Layer) or "device" not in inspect.signature(module_cls.__init__).parameters:  # type: ignore[misc]
        raise RuntimeError(f"skip_init needs a module class that takes a `device`, not {module_cls.__name__}")
    return module_cls(*args, **{**kwargs, "device": "meta"}).to_empty(device=kwargs.get("device", "cpu"))


def convert_conv2d_weight_memory_format(module: Layer, memory_format: Any) -> Layer:
    """A memory format has no effect on values."""
    return module


convert_conv3d_weight_memory_format = convert_conv2d_weight_memory_format
