"""`torch.backends.mha`. Off its fast path, `nn.TransformerEncoder` computes the padded positions too."""

from __future__ import annotations

from .._core.lazy import lazy_namespace

_is_enabled = True


def get_fastpath_enabled() -> bool:
    return _is_enabled


def set_fastpath_enabled(value: bool) -> None:
    global _is_enabled
    _is_enabled = value


__getattr__ = lazy_namespace(__name__)
