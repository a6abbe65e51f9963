"""`torch.accelerator`, and the questions of `torch.npu` and `torch.xpu` about their devices."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any

from ._core.devices import accelerator_kind, vendor_count
from ._core.devices import device as Device
from ._core.lazy import ROOT, lazy_namespace


def current_accelerator(check_available: bool = False) -> Device | None:
    kind = accelerator_kind()
    return None if kind is None else Device("cuda" if kind == "gpu" else kind)


def accelerator_or_host() -> Device:
    return current_accelerator() or Device("cpu")


def get_device_module(device: Any = None) -> ModuleType:
    kind = (accelerator_or_host() if device is None else Device(device)).type
    if kind not in ("cpu", "cuda", "mps", "npu", "xpu"):
        raise RuntimeError(f"the shims have no module of functions for devices of the type {kind!r}")
    module: ModuleType = getattr(sys.modules[ROOT], kind)
    return module


def vendor_device_count() -> int:
    return vendor_count()


def has_vendor_device() -> bool:
    return vendor_count() > 0


def require_vendor_device() -> None:
    if not has_vendor_device():
        raise ImportError("Paddle has no accelerator here but a GPU at most")


__getattr__ = lazy_namespace(__name__)
