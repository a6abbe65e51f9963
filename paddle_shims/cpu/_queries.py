"""The CPU as a device: there is one, and its work is done when a call returns."""

from __future__ import annotations

from typing import Any

__all__ = ["current_device", "device_count", "is_available", "set_device", "synchronize"]


def is_available() -> bool:
    return True


def device_count() -> int:
    return 1


def current_device() -> str:
    return "cpu"


def set_device(device: Any) -> None:
    """As in torch, there is nothing to choose."""


def synchronize(device: Any = None) -> None:
    """As in torch, there is nothing to wait for."""
