"""`torch.accelerator`."""

from __future__ import annotations

import paddle

from ._core.devices import device
from ._core.lazy import lazy_namespace


def current_accelerator(check_available: bool = False) -> device | None:
    if check_available and not paddle.device.is_available():
        return None
    if paddle.is_compiled_with_cuda():
        return device("cuda")
    kinds = ["xpu"] if paddle.is_compiled_with_xpu() else paddle.device.get_all_custom_device_type()
    return device(kinds[0]) if kinds else None


__getattr__ = lazy_namespace(__name__)
