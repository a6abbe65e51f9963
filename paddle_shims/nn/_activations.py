"""Activation layers.

Most stand for the Paddle layer of their name. They are written where that one would not do: in place, as a base
class, or with arguments that are known only at run time.
"""

from __future__ import annotations

from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from .._core.dtypes import DType
from .._core.standing_in import StandsFor
from ._module import Module
from ._parameter import empty_parameter
from .functional import _activations as functions

__all__ = [
    *("CELU", "ELU", "GELU", "GLU", "SELU", "Hardshrink", "Hardsigmoid", "Hardswish", "Hardtanh", "LeakyReLU"),
    *("LogSigmoid", "LogSoftmax", "Mish", "PReLU", "RReLU", "ReLU", "ReLU6", "SiLU", "Sigmoid", "Softmax"),
    *("Softmax2d", "Softmin", "Softplus", "Softshrink", "Softsign", "Tanh", "Tanhshrink", "Threshold"),
]


class Configured(Module):
    """A layer that prints the attributes named in `_shown`."""

    _shown: tuple[str, ...] = ()

    def extra_repr(self) -> str:
        shown = (name for name in self._shown if name != "inplace" or self.inplace)
        return ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)


class _InPlace(Configured):
    _shown: tuple[str, ...] = ("inplace",)

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        self.inplace = inplace


class ReLU(_InPlace, nn.ReLU, metaclass=StandsFor, paddle_class=nn.ReLU):
    def forward(self, input: Tensor) -> Tensor:
        return functions.relu(input, self.inplace)


class SELU(_InPlace, nn.SELU, metaclass=StandsFor, paddle_class=nn.SELU):
    def forward(self, input: Tensor) -> Tensor:
        return functions.selu(input, self.inplace)


class SiLU(_InPlace):
    def forward(self, input: Tensor) -> Tensor:
        return functions.silu(input, self.inplace)


class Mish(_InPlace, nn.Mish, metaclass=StandsFor, paddle_class=nn.Mish):
    def forward(self, input: Tensor) -> Tensor:
        return functions.mish(input, self.inplace)


class Hardsigmoid(_InPlace, nn.Hardsigmoid, metaclass=StandsFor, paddle_class=nn.Hardsigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return functions.hardsigmoid(input, self.inplace)


class Hardswish(_InPlace, nn.Hardswish, metaclass=StandsFor, paddle_class=nn.Hardswish):
    def forward(self, input: Tensor) -> Tensor:
        return functions.hardswish(input, self.inplace)


class LeakyReLU(_InPlace, nn.LeakyReLU, metaclass=StandsFor, paddle_class=nn.LeakyReLU):
    _shown = ("negative_slope", "inplace")

    def __init__(self, negative_slope: float = 0.01, inplace: bool = False) -> None:
        super().__init__(inplace)
        self.negative_slope = negative_slope

    def forward(self, input: Tensor) -> Tensor:
        return functions.leaky_relu(input, self.negative_slope, self.inplace)


class _Exponential(_InPlace):
    _shown = ("alpha", "inplace")

    def __init__(self, alpha: float = 1.0, inplace: bool = False) -> None:
        super().__init__(inplace)
        self.alpha = alpha


class ELU(_Exponential, nn.ELU, metaclass=StandsFor, paddle_class=nn.ELU):
    def forward(self, input: Tensor) -> Tensor:
        return functions.elu(input, self.alpha, self.inplace)


class CELU(_Exponential):
    def forward(self, input: Tensor) -> Tensor:
        return functions.celu(input, self.alpha, self.inplace)


class Hardtanh(_InPlace):
    _shown: tuple[str, ...] = ("min_val", "max_val", "inplace")

    def __init__(
        self,
        min_val: float = -1.0,
        max_val: float = 1.0,
        inplace: bool = False,
        min_value: float | None = None,
        max_value: float | None = None,
    ) -> None:
        super().__init__(inplace)
        self.min_val = min_val if min_value is None else min_value
        self.max_val = max_val if max_value is None else max_value
        if self.max_val <= self.min_val:
            raise AssertionError(f"max_val ({self.max_val}) must be above min_val ({self.min_val})")

    def forward(self, input: Tensor) -> Tensor:
        return functions.hardtanh(input, self.min_val, self.max_val, self.inplace)


class ReLU6(Hardtanh, nn.ReLU6, metaclass=StandsFor, paddle_class=nn.ReLU6):
    _shown = ("inplace",)

    def __init__(self, inplace: bool = False) -> None:
        super().__init__(0.0, 6.0, inplace)

    def forward(self, input: Tensor) -> Tensor:
        is_standard = (self.min_val, self.max_val) == (0, 6)
        return functions.relu6(input, self.inplace) if is_standard else super().forward(input)


class Threshold(_InPlace):
    _shown = ("threshold", "value", "inplace")

    def __init__(self, threshold: float, value: float, inplace: bool = False) -> None:
        super().__init__(inplace)
        self.threshold, self.value = threshold, value

    def forward(self, input: Tensor) -> Tensor:
        return functions.threshold(input, self.threshold, self.value, self.inplace)


class RReLU(_InPlace):
    _shown = ("lower", "upper", "inplace")

    def __init__(self, lower: float = 1 / 8, upper: float = 1 / 3, inplace: bool = False) -> None:
        super().__init__(inplace)
        self.lower, self.upper = lower, upper

    def forward(self, input: Tensor) -> Tensor:
        return functions.rrelu(input, self.lower, self.upper, self.training, self.inplace)


class PReLU(Configured):
    _shown = ("num_parameters",)

    def __init__(self, num_parameters: int = 1, init: float = 0.25, device: Any = None, dtype: DType = None) -> None:
        super().__init__()
        self.num_parameters, self.init = num_parameters, init
        self.weight = empty_parameter(num_parameters, device=device, dtype=dtype)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        with paddle.no_grad():
            self.weight.fill_(float(self.init))

    def forward(self, input: Tensor) -> Tensor:
        return F.prelu(input, self.weight)


class Sigmoid(Configured, nn.Sigmoid, metaclass=StandsFor, paddle_class=nn.Sigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return F.sigmoid(input)


class LogSigmoid(Configured, nn.LogSigmoid, metaclass=StandsFor, paddle_class=nn.LogSigmoid):
    def forward(self, input: Tensor) -> Tensor:
        return F.log_sigmoid(input)


class Tanh(Configured, nn.Tanh, metaclass=StandsFor, paddle_class=nn.Tanh):
    def forward(self, input: Tensor) -> Tensor:
        return F.tanh(input)


class Tanhshrink(Configured, nn.Tanhshrink, metaclass=StandsFor, paddle_class=nn.Tanhshrink):
    def forward(self, input: Tensor) -> Tensor:
        return F.tanhshrink(input)


class Softsign(Configured, nn.Softsign, metaclass=StandsFor, paddle_class=nn.Softsign):
    def forward(self, input: Tensor) -> Tensor:
        return F.softsign(input)


class GELU(Configured, nn.GELU, metaclass=StandsFor, paddle_class=nn.GELU):
    _shown = ("approximate",)

    def __init__(self, approximate: str = "none") -> None:
        super().__init__()
        self.approximate = approximate

    def forward(self, input: Tensor) -> Tensor:
        if self.approximate not in ("none", "tanh"):
            raise RuntimeError(f"`approximate` must be 'none' or 'tanh', not {self.approximate!r}")
        return F.gelu(input, self.approximate == "tanh")


class GLU(Configured, nn.GLU, metaclass=StandsFor, paddle_class=nn.GLU):
    _shown = ("dim",)

    def __init__(self, dim: int = -1) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return F.glu(input, self.dim)


class Softplus(Configured):
    _shown = ("beta", "threshold")

    def __init__(self, beta: float = 1.0, threshold: float = 20.0) -> None:
        super().__init__()
        self.beta, self.threshold = beta, threshold

    def forward(self, input: Tensor) -> Tensor:
        return functions.softplus(input, self.beta, self.threshold)


class _Shrink(Configured):
    _shown = ("lambd",)

    def __init__(self, lambd: float = 0.5) -> None:
        super().__init__()
        self.lambd = lambd


class Hardshrink(_Shrink):
    def forward(self, input: Tensor) -> Tensor:
        return functions.hardshrink(input, self.lambd)


class Softshrink(_Shrink, nn.Softshrink, metaclass=StandsFor, paddle_class=nn.Softshrink):
    def forward(self, input: Tensor) -> Tensor:
        return F.softshrink(input, self.lambd)


class _AlongDimension(Configured):
    _shown = ("dim",)

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim


class Softmax(_AlongDimension, nn.Softmax, metaclass=StandsFor, paddle_class=nn.Softmax):
    def forward(self, input: Tensor) -> Tensor:
        return functions.softmax(input, self.dim)


class Softmin(_AlongDimension):
    def forward(self, input: Tensor) -> Tensor:
        return functions.softmin(input, self.dim)


class LogSoftmax(_AlongDimension):
    def forward(self, input: Tensor) -> Tensor:
        return functions.log_softmax(input, self.dim)


class Softmax2d(Module):
    def forward(self, input: Tensor) -> Tensor:
        if input.ndim not in (3, 4):
            raise ValueError(f"Softmax2d needs 3 or 4 dimensions, not the shape {list(input.shape)}")
        return functions.softmax(input, -3)
