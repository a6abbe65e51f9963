"""`einops.layers.torch`: einops' own Paddle layers, as modules."""

from __future__ import annotations

from typing import Any

from einops.layers import paddle as plain
from paddle import Tensor

from .._core.lazy import lazy_namespace
from ..nn import Module
from . import reduce


class Rearrange(plain.Rearrange, Module):
    pass


class Reduce(plain.Reduce, Module):
    def forward(self, input: Tensor) -> Any:
        return reduce(input, self.pattern, self.reduction, **self.axes_lengths)


class EinMix(plain.EinMix, Module):
    pass


__getattr__ = lazy_namespace(__name__)
