"""`torch.accelerator`, and the questions of `torch.npu` and `torch.xpu` about their devices."""

from __future__ import annotations

from ._core.devices import accelerator_kind, device, vendor_count
from ._core.lazy import lazy_namespace


def current_accelerator(check_available: bool = False) -> device | None:
    kind = accelerator_kind()
    return None if kind is None else device("cuda" if kind == "gpu" else kind)


def accelerator_or_host() -> device:
    return current_accelerator() or device("cpu")


def vendor_device_count() -> int:
    return vendor_count()


def has_vendor_device() -> bool:
    return vendor_count() > 0


def require_vendor_device() -> None:
    if not has_vendor_device():
        raise ImportError("Paddle has no accelerator here but a GPU at most")


__getattr__ = lazy_namespace(__name__)
