"""`torch.backends.mps`. Paddle reaches Apple's GPUs only through a plug-in."""

from __future__ import annotations

import platform

import paddle

from .._core.lazy import lazy_namespace


def is_available() -> bool:
    return "mps" in paddle.device.get_all_custom_device_type()


def is_macos_or_newer(major: int, minor: int) -> bool:
    release = platform.mac_ver()[0]
    return bool(release) and (*map(int, release.split(".")), 0)[:2] >= (major, minor)


def is_macos13_or_newer(minor: int = 0) -> bool:
    return is_macos_or_newer(13, minor)


__getattr__ = lazy_namespace(__name__)
