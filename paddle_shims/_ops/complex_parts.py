"""The parts of complex tensors."""

from __future__ import annotations

import math
from typing import Any

from paddle import Tensor

from .._core.computing import choose, operands, operator, own
from .._core.dtypes import COMPLEX, cast
from .._core.tensors import is_tensor

__all__ = ["angle", "conj", "conj_physical", "imag", "is_conj", "is_neg", "real", "resolve_conj", "resolve_neg"]


def real(input: Any) -> Any:
    """Also stands for the attribute, which other objects keep."""
    if not is_tensor(input):
        return input.real
    return own.real(input) if input.dtype in COMPLEX else input


def imag(input: Any) -> Any:
    if not is_tensor(input):
        return input.imag
    if input.dtype not in COMPLEX:
        raise RuntimeError(f"a tensor of type {input.dtype} has no imaginary part")
    return own.imag(input)


@operator
def conj(input: Tensor) -> Tensor:
    return own.conj(input) if input.dtype in COMPLEX else input


conj_physical = operator(conj, "conj_physical")


@operator
def angle(input: Tensor) -> Tensor:
    if input.dtype in COMPLEX:
        return own.angle(input)
    dtype, (x,) = operands(input, floats=True)
    return cast(choose(x < 0, math.pi, choose(own.isinf(x), 0, x) * 0), dtype)


@operator
def resolve_conj(input: Tensor) -> Tensor:
    """Paddle conjugates and negates at once, so nothing is ever pending."""
    return input


resolve_neg = operator(resolve_conj, "resolve_neg")


@operator
def is_conj(input: Tensor) -> bool:
    return False


is_neg = operator(is_conj, "is_neg")
