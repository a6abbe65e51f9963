"""`torch.nn.quantized`: the one class of it that ordinary float models hold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

import paddle
from paddle import Tensor

from .._core.dtypes import promoted
from .._core.lazy import lazy_namespace
from ._module import Module
from .functional._activations import relu


class FloatFunctional(Module):
    """Operators as methods, so that quantization can observe their results."""

    def __init__(self) -> None:
        super().__init__()
        self.activation_post_process = paddle.nn.Identity()

    def forward(self, x: Any) -> NoReturn:
        raise RuntimeError("a FloatFunctional cannot be called: use its methods, such as `add`")

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return self.activation_post_process(x + y)

    def add_scalar(self, x: Tensor, y: float) -> Tensor:
        return x + y

    def mul(self, x: Tensor, y: Tensor) -> Tensor:
        return self.activation_post_process(x * y)

    def mul_scalar(self, x: Tensor, y: float) -> Tensor:
        return x * y

    def cat(self, x: Sequence[Tensor], dim: int = 0) -> Tensor:
        return self.activation_post_process(paddle.concat(promoted(*x), dim))

    def add_relu(self, x: Tensor, y: Tensor) -> Tensor:
        return self.activation_post_process(relu(x + y))

    def matmul(self, x: Tensor, y: Tensor) -> Tensor:
        return self.activation_post_process(paddle.matmul(x, y))


__getattr__ = lazy_namespace(__name__)
