"""The function form of `DataParallel`."""

from __future__ import annotations

from typing import Any

from paddle.nn import Layer

from .._data_parallel import DataParallel, call_on_own_device

__all__ = ["DataParallel", "data_parallel"]


def data_parallel(
    module: Layer,
    inputs: Any,
    device_ids: Any = None,
    output_device: Any = None,
    dim: int = 0,
    module_kwargs: dict[str, Any] | None = None,
) -> Any:
    arguments = inputs if isinstance(inputs, tuple) else () if inputs is None else (inputs,)
    return call_on_own_device(module, arguments, module_kwargs or {})
