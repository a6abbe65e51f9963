"""`torch.accelerator`."""

from __future__ import annotations

from ._core.devices import accelerator_kind, device
from ._core.lazy import lazy_namespace


def current_accelerator(check_available: bool = False) -> device | None:
    kind = accelerator_kind()
    return None if kind is None else device("cuda" if kind == "gpu" else kind)


__getattr__ = lazy_namespace(__name__)
