"""Layers that multiply by a matrix."""

from __future__ import annotations

import math
from typing import Any

from paddle import Tensor

from .._core.dtypes import DType
from .._core.ordinary import fused_linear
from . import init
from ._module import Module
from ._parameter import empty_parameter
from ._settings import settings
from .functional._linear import bilinear, linear

__all__ = ["Bilinear", "Linear", "NonDynamicallyQuantizableLinear"]


def reset_within_fan_in(layer: Module, fan_in: int) -> None:
    """torch's default for the weight and the bias of linear layers and convolutions."""
    bound = 1 / math.sqrt(fan_in) if fan_in else 0.0
    init.uniform_(layer.weight, -bound, bound)
    if layer.bias is not None:
        init.uniform_(layer.bias, -bound, bound)


class Linear(Module):
    __constants__ = ["in_features", "out_features"]

    def __init__(
        self, in_features: int, out_features: int, bias: bool = True, device: Any = None, dtype: DType = None
    ) -> None:
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        self.weight = empty_parameter(out_features, in_features, device=device, dtype=dtype)
        self.register_parameter("bias", empty_parameter(out_features, device=device, dtype=dtype) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_within_fan_in(self, math.prod(self.weight.shape[1:]))

    def forward(self, input: Tensor) -> Tensor:
        return _applied(self, input)

    def extra_repr(self) -> str:
        return f"in_features={self.in_features}, out_features={self.out_features}, bias={self.bias is not None}"


def _applied(layer: Linear, input: Tensor) -> Tensor:
    """Apart from `forward`, whose source `to_static` rewrites."""
    own = layer.__dict__
    if type(layer) is Linear and "weight" not in own and "bias" not in own:  # `__getattr__` takes long to reach
        parameters = own["_parameters"]
        if (fused := fused_linear(input, parameters.get("weight"), parameters.get("bias", False))) is not None:
            return fused
    return linear(input, layer.weight, layer.bias)


class NonDynamicallyQuantizableLinear(Linear):
    """The class of the output projection of attention."""


class Bilinear(Module):
    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.in1_features, self.in2_features, self.out_features = in1_features, in2_features, out_features
        self.weight = empty_parameter(out_features, in1_features, in2_features, device=device, dtype=dtype)
        self.register_parameter("bias", empty_parameter(out_features, device=device, dtype=dtype) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_within_fan_in(self, self.weight.shape[1])

    def forward(self, input1: Tensor, input2: Tensor) -> Tensor:
        return bilinear(input1, input2, self.weight, self.bias)

    def extra_repr(self) -> str:
        return f"{settings(self, 'in1_features', 'in2_features', 'out_features')}, bias={self.bias is not None}"
