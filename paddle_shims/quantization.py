"""`torch.ao.quantization`: the markers that float models hold for a later quantization."""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from ._core.lazy import lazy_namespace
from .nn import Module


class _Stub(Module):
    def __init__(self, qconfig: Any = None) -> None:
        super().__init__()
        if qconfig:
            self.qconfig = qconfig

    def forward(self, x: Tensor) -> Tensor:
        return x


class QuantStub(_Stub):
    pass


class DeQuantStub(_Stub):
    pass


__getattr__ = lazy_namespace(__name__)
