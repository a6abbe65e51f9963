"""`torch.backends.mps`. Paddle reaches Apple's GPUs only through a plug-in."""

from __future__ import annotations

import paddle

from .._core.lazy import lazy_namespace


def is_available() -> bool:
    return "mps" in paddle.device.get_all_custom_device_type()


__getattr__ = lazy_namespace(__name__)
