"""Operators that mix dtypes, and operators that write in place."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor


def _promoted(a: Any, b: Any) -> tuple[Any, Any]:
    """Paddle does not mix booleans, integers and floats by itself."""
    if isinstance(a, paddle.Tensor) and isinstance(b, paddle.Tensor) and a.dtype != b.dtype:
        order = [paddle.bool, paddle.uint8, paddle.int8, paddle.int16, paddle.int32, paddle.int64]
        first, second = (order.index(x.dtype) if x.dtype in order else len(order) for x in (a, b))
        return a.astype(b.dtype) if first < second else a, b.astype(a.dtype) if second < first else b
    return a, b


def _add(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a + b


def _sub(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a - b


def _mul(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a * b


def _div(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a / b


def _pow(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a**b


def _eq(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a == b


def _ne(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a != b


def _lt(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a < b


def _le(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a <= b


def _gt(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a > b


def _ge(a: Any, b: Any) -> Any:
    a, b = _promoted(a, b)
    return a >= b


def _floordiv(a: Any, b: Any) -> Any:
    """Paddle's `//` gives a scalar tensor a dimension."""
    return (a // b).reshape(a.shape) if isinstance(a, paddle.Tensor) and isinstance(b, (int, float)) else a // b


def _detached(x: Any) -> Any:
    """Paddle lets the gradient through a cast to integers."""
    return x.detach() if isinstance(x, paddle.Tensor) else x


def _copy_(target: Tensor, source: Any) -> Tensor:
    """Overwrite a tensor, so that every name for it sees the change."""
    if not isinstance(source, paddle.Tensor):
        source = paddle.to_tensor(source, target.dtype, target.place)
    source = source.astype(target.dtype)
    written = target.data if target.is_leaf and not target.stop_gradient else target
    if target.ndim:
        written[...] = source
    else:
        paddle.assign(source.reshape([]), written)
    return target


def _iadd(a: Any, b: Any) -> Any:
    """Paddle's `a += b` only rebinds the name."""
    if isinstance(a, paddle.Tensor):
        return _copy_(a, _add(a, b))
    a += b
    return a


def _isub(a: Any, b: Any) -> Any:
    """Paddle's `a -= b` only rebinds the name."""
    if isinstance(a, paddle.Tensor):
        return _copy_(a, _sub(a, b))
    a -= b
    return a


def _imul(a: Any, b: Any) -> Any:
    """Paddle's `a *= b` only rebinds the name."""
    if isinstance(a, paddle.Tensor):
        return _copy_(a, _mul(a.clone(), b))
    a *= b
    return a


def _itruediv(a: Any, b: Any) -> Any:
    """Paddle's `a /= b` only rebinds the name."""
    if isinstance(a, paddle.Tensor):
        return _copy_(a, _div(a.clone(), b))
    a /= b
    return a


def _lerp_(x: Tensor, end: Tensor, weight: Any) -> Tensor:
    return _iadd(x, (end - x.clone()) * weight)


def _clamp(input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    """The bounds can be tensors."""
    if min is not None:
        input = paddle.maximum(*_promoted(input, min)) if paddle.is_tensor(min) else input.clip(min=min)
    if max is not None:
        input = paddle.minimum(*_promoted(input, max)) if paddle.is_tensor(max) else input.clip(max=max)
    return input


def _clamp_(x: Tensor, min: Any = None, max: Any = None) -> Tensor:
    return _copy_(x, _clamp(x.clone(), min, max))


def _where(condition: Tensor, input: Any, other: Any) -> Tensor:
    """Takes numbers, and tensors of two dtypes."""
    input, other = _promoted(*(x if paddle.is_tensor(x) else paddle.to_tensor(x) for x in (input, other)))
    if input.dtype != other.dtype:
        dtype = input.dtype if input.ndim >= other.ndim else other.dtype
        input, other = input.astype(dtype), other.astype(dtype)
    return paddle.where(condition.astype("bool"), input, other)


def _masked_fill(input: Tensor, mask: Tensor, value: Any) -> Tensor:
    """The value can be a tensor, which gets its gradient."""
    if paddle.is_tensor(value):
        return paddle.where(mask, value.astype(input.dtype), input)
    return input.masked_fill(mask, value)


def _masked_fill_(input: Tensor, mask: Tensor, value: Any) -> Tensor:
    return _copy_(input, _masked_fill(input.clone(), mask, value))


def _update_(x: Tensor, function: Any) -> Tensor:
    """Overwrite a tensor with a function of itself."""
    return _copy_(x, function(x.clone()))
