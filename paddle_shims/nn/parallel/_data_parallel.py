"""The function form of `DataParallel`."""

from __future__ import annotations

from typing import Any

from paddle.nn import Layer

from ..._core.devices import gpu_count
from .._data_parallel import DataParallel, call_on_first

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
    cards = device_ids or range(gpu_count())
    return call_on_first(cards, output_device, dim, module, arguments, module_kwargs or {})
