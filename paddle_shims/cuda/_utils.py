"""`torch.cuda._utils`."""

from __future__ import annotations

from typing import Any

from .._core import devices
from .._core.lazy import lazy_namespace


def _get_device_index(device: Any, optional: bool = False, allow_cpu: bool = False) -> int:
    if isinstance(device, int):
        return device
    named = None if device is None else devices.device(device)
    if allow_cpu and named is not None and named.type == "cpu":
        return -1
    index = devices.gpu_index(named)
    if not optional and (named is None or named.index is None):
        raise ValueError(f"expected a device with an index, not {device}")
    return index


__getattr__ = lazy_namespace(__name__)
