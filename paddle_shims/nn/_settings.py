"""The text that a layer prints about itself."""

from __future__ import annotations


def settings(layer: object, *names: str) -> str:
    """`name=value` for each of these attributes."""
    return ", ".join(f"{name}={getattr(layer, name)}" for name in names)
