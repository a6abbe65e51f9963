"""torch's rules for the dtype of a result."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .tensors import TENSOR_TYPES

DType = Any  # paddle.dtype

INTEGERS = (paddle.uint8, paddle.int8, paddle.int16, paddle.int32, paddle.int64)
HALVES = (paddle.float16, paddle.bfloat16)
FLOATS = (*HALVES, paddle.float32, paddle.float64)
COMPLEX = (paddle.complex64, paddle.complex128)
# Paddle lacks many CPU kernels for these; the wider type holds every value exactly.
WIDER = {
    **dict.fromkeys((paddle.bool, paddle.uint8, paddle.int8, paddle.int16), paddle.int32),
    **dict.fromkeys((paddle.float16, paddle.bfloat16), paddle.float32),
}
_ORDER = (paddle.bool, *INTEGERS, *FLOATS, *COMPLEX)
_UNORDERED = {
    frozenset((paddle.uint8, paddle.int8)): paddle.int16,
    frozenset((paddle.float16, paddle.bfloat16)): paddle.float32,
    frozenset((paddle.float64, paddle.complex64)): paddle.complex128,
}
# By identity, since comparing and hashing dtypes is slow. A dtype that was unpickled is another object.
_CATEGORIES = {id(one): level for level, kind in enumerate(((paddle.bool,), INTEGERS, FLOATS, COMPLEX)) for one in kind}
_WIDER = {id(narrow): wide for narrow, wide in WIDER.items()}
_PYTHON_CATEGORIES = {bool: 0, int: 1, float: 2}


def default_dtype() -> DType:
    return getattr(paddle, paddle.get_default_dtype())


def category(dtype: DType) -> int:
    """0 for bool, 1 for integers, 2 for floats, 3 for complex numbers."""
    if (known := _CATEGORIES.get(id(dtype))) is not None:
        return known
    return 3 if dtype in COMPLEX else 2 if dtype in FLOATS else int(dtype != paddle.bool)


def real_dtype(dtype: DType) -> DType:
    return {paddle.complex64: paddle.float32, paddle.complex128: paddle.float64}.get(dtype, dtype)


def promote_types(first: DType, second: DType) -> DType:
    return first if first is second else _promoted_type(first, second)


@functools.cache
def _promoted_type(first: DType, second: DType) -> DType:
    return _UNORDERED.get(frozenset((first, second))) or max(first, second, key=_ORDER.index)


def python_scalar(value: Any) -> Any:
    """torch treats a numpy scalar as the Python number of its value."""
    return value.item() if isinstance(value, np.generic) else value


def scalar_dtype(value: Any) -> DType:
    value = python_scalar(value)
    if isinstance(value, int):
        return paddle.bool if isinstance(value, bool) else paddle.int64
    return promote_types(default_dtype(), paddle.complex64) if isinstance(value, complex) else default_dtype()


def result_type(*operands: Any) -> DType:
    """Tensors with dimensions decide; 0-d tensors, and then Python numbers, only raise the category."""
    if (shared := _shared_dtype(operands)) is not None:
        return shared
    ranks: list[DType | None] = [None, None, None]
    for operand in operands:
        rank, dtype = (
            (int(operand.ndim == 0), operand.dtype) if isinstance(operand, TENSOR_TYPES) else (2, scalar_dtype(operand))
        )
        ranks[rank] = dtype if ranks[rank] is None else promote_types(ranks[rank], dtype)
    result, *weaker = (dtype for dtype in ranks if dtype is not None)
    for dtype in weaker:
        if category(dtype) > category(result):
            keeps_precision = result in FLOATS and dtype in COMPLEX
            result = promote_types(result, paddle.complex64) if keeps_precision else dtype
    return result


def _shared_dtype(operands: tuple[Any, ...]) -> DType | None:
    """The usual case: tensors of one dtype, and Python numbers that it holds."""
    shared, level = None, 0
    for operand in operands:
        if (own := _PYTHON_CATEGORIES.get(type(operand))) is not None:
            level = own if own > level else level
        elif not isinstance(operand, TENSOR_TYPES):
            return None
        elif shared is None:
            shared = operand.dtype
        elif operand.dtype is not shared:
            return None
    return shared if shared is not None and level <= _CATEGORIES.get(id(shared), -1) else None


def cast(value: Any, dtype: DType) -> Tensor:
    """A tensor or a number as a tensor of this dtype; the same object if it is one already."""
    if not isinstance(value, TENSOR_TYPES):
        number = python_scalar(value)
        is_exact_as_double = not isinstance(number, complex) and (isinstance(number, float) or abs(number) < 2**53)
        return paddle.full([], number, dtype) if is_exact_as_double else paddle.to_tensor(number, dtype)
    if (own := value.dtype) is dtype or own == dtype:
        return value
    # Paddle lets a gradient through a cast to integers.
    return (value if category(dtype) > 1 else value.detach()).astype(dtype)


def promoted(*operands: Any) -> list[Tensor]:
    """Tensors and numbers, as tensors of their common dtype."""
    dtype = result_type(*operands)
    return [cast(operand, dtype) for operand in operands]


def floating(value: Tensor) -> Tensor:
    """Integers and bools in the default dtype, as torch's floating-point functions read them."""
    return value if category(value.dtype) > 1 else cast(value, default_dtype())


def is_narrow(value: Tensor) -> bool:
    """Whether `widened` copies it."""
    return id(value.dtype) in _WIDER


def widened(value: Tensor) -> Tensor:
    """The tensor in a dtype for which Paddle has most kernels."""
    return value if (wider := _WIDER.get(id(value.dtype))) is None else cast(value, wider)
