"""Making tensors, and operators that Paddle has under another meaning."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .arithmetic import _copy_, _promoted


class _Tensor:
    """Calling it gives a tensor of the given sizes, or of the given data."""

    dtype = None

    def __new__(cls, *args: Any, device: Any = None, size: Any = ()) -> Any:
        return _new_tensor(args or tuple(size), cls.dtype or paddle.get_default_dtype(), device)


class _FloatTensor(_Tensor):
    dtype = paddle.float32


class _DoubleTensor(_Tensor):
    dtype = paddle.float64


class _LongTensor(_Tensor):
    dtype = paddle.int64


class _IntTensor(_Tensor):
    dtype = paddle.int32


class _ByteTensor(_Tensor):
    dtype = paddle.uint8


class _BoolTensor(_Tensor):
    dtype = paddle.bool


def _new_tensor(args: tuple[Any, ...], dtype: Any, device: Any) -> Tensor:
    if len(args) == 1 and isinstance(args[0], paddle.Size):
        args = tuple(args[0])
    elif len(args) == 1 and paddle.is_tensor(args[0]):
        return args[0].astype(dtype)
    elif len(args) == 1 and hasattr(args[0], "__len__"):
        return paddle.tensor(list(args[0]) if isinstance(args[0], range) else args[0], dtype, device)
    return paddle.zeros([int(size) for size in args] or [0], dtype, device=device)


def _new(x: Tensor, *args: Any) -> Tensor:
    return _new_tensor(args, x.dtype, x.place)


def _new_like(x: Tensor, data: Any) -> Tensor:
    return paddle.tensor(data, x.dtype, x.place)


def _type(x: Tensor, dtype: Any) -> Tensor:
    """Takes a dtype, or a class of tensors."""
    return x.astype(getattr(dtype, "dtype", dtype))


def _sum(input: Any, *args: Any, **kwargs: Any) -> Any:
    """Narrow integers are added up as int64."""
    is_narrow = paddle.is_tensor(input) and input.dtype in (paddle.uint8, paddle.int8, paddle.int16)
    return (input.astype("int64") if is_narrow else input).sum(*args, **kwargs)


def _var_mean(input: Tensor, dim: Any = None, unbiased: bool = True, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    return paddle.var(input, dim, unbiased, keepdim), paddle.mean(input, dim, keepdim)


def _as_tensor(data: Any, dtype: Any = None, device: Any = None) -> Tensor:
    """A tensor stays itself, and keeps its gradient."""
    if not paddle.is_tensor(data):
        return paddle.tensor(data, dtype, device)
    data = data if dtype is None else data.astype(dtype)
    return data if device is None else data.to(device)


def _variable(data: Tensor, requires_grad: bool = False) -> Tensor:
    leaf = data.detach()
    leaf.stop_gradient = not requires_grad
    return leaf


def _full(size: Any, fill_value: Any, **options: Any) -> Tensor:
    """The dtype follows the value."""
    if options.get("dtype") is None and isinstance(fill_value, int):
        options["dtype"] = "bool" if isinstance(fill_value, bool) else "int64"
    return paddle.full(size, fill_value, **options)


def _cat(tensors: Any, dim: int = 0) -> Tensor:
    """Takes tensors of several dtypes, and skips those of shape [0]."""
    widest = tensors[0]
    for x in tensors:
        widest = _promoted(widest, x)[0]
    tensors = [x for x in tensors if x.shape != [0]] or tensors
    return paddle.concat([_promoted(x, widest)[0] for x in tensors], dim)


def _chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """The last piece can be smaller."""
    return tuple(paddle.compat.split(input, -(-input.shape[dim] // chunks), dim))


def _split(x: Any, *args: Any, **kwargs: Any) -> Any:
    """A tensor is split by the size of the pieces; Paddle's method takes their number."""
    return paddle.compat.split(x, *args, **kwargs) if paddle.is_tensor(x) else x.split(*args, **kwargs)


def _max(x: Any, *args: Any, **kwargs: Any) -> Any:
    """A tensor gives the indices too."""
    return paddle.compat.max(x, *args, **kwargs) if paddle.is_tensor(x) else x.max(*args, **kwargs)


def _min(x: Any, *args: Any, **kwargs: Any) -> Any:
    """A tensor gives the indices too."""
    return paddle.compat.min(x, *args, **kwargs) if paddle.is_tensor(x) else x.min(*args, **kwargs)


def _topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    """No gradient passes through the indices."""
    values, indices = paddle.topk(input, k, dim, largest, sorted)
    return paddle.compat.SortRetType(values, indices.detach())


def _sort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Any:
    """No gradient passes through the indices."""
    values, indices = paddle.compat.sort(input, dim, descending, stable)
    return paddle.compat.SortRetType(values, indices.detach())


def _std(input: Any, dim: Any = None, *args: Any, **kwargs: Any) -> Any:
    """Where all elements are equal, the gradient is zero and not NaN."""
    if not paddle.is_tensor(input):
        return input.std(*[dim] * (dim is not None), *args, **kwargs)
    variance = paddle.var(input, *((None, dim) if isinstance(dim, bool) else (dim, *args)), **kwargs)
    is_zero = variance <= 0
    return variance.masked_fill(is_zero, 1).sqrt().masked_fill(is_zero, 0)


def _norm(input: Tensor, p: Any = "fro", dim: Any = None, keepdim: bool = False) -> Tensor:
    """Over several dimensions too, this is the norm of a vector."""
    if p == "nuc":
        return paddle.linalg.matrix_norm(input, p, list(dim or (-2, -1)), keepdim)
    if input.ndim == 0 and p != 0:
        return input.abs()
    return paddle.linalg.vector_norm(input, 2.0 if p in ("fro", None) else float(p), dim, keepdim)


def _einsum(equation: str, *operands: Any) -> Tensor:
    """The operands can come as one list."""
    return paddle.einsum(equation, *(operands[0] if isinstance(operands[0], (list, tuple)) else operands))


def _flip(x: Tensor, *axes: Any, dims: Any = None) -> Tensor:
    """Takes the axes one by one too."""
    axes = axes if dims is None else (dims,)
    return x.flip(list(axes[0] if isinstance(axes[0], (list, tuple)) else axes))


def _narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    start = int(start) + input.shape[dim] * (start < 0)
    return input[(slice(None),) * (dim % input.ndim) + (slice(start, start + int(length)),)]


def _logsumexp(input: Tensor, dim: Any, keepdim: bool = False) -> Tensor:
    """Where all elements are -inf, Paddle's own gives NaN."""
    top = input.detach().max(dim, keepdim=True)
    result = (input - top).masked_fill(top.isinf().expand(input.shape), 0).exp().sum(dim, keepdim=True).log() + top
    return result if keepdim else result.squeeze(dim)


def _equal(input: Tensor, other: Tensor) -> bool:
    input, other = _promoted(input, other)
    return input.shape == other.shape and bool((input.numpy() == other.numpy()).all())


def _arange(start: Any, end: Any, step: Any = 1, dtype: Any = None, device: Any = None) -> Tensor:
    """The number of steps is worked out in float64."""
    is_whole = all(isinstance(number, int) for number in (start, end, step))
    count = paddle.arange(int(-((start - end) / step // 1)), dtype="int64" if is_whole else "float64", device=device)
    return (count * step + start).astype(dtype or ("int64" if is_whole else paddle.get_default_dtype()))


def _eye(n: int, m: int | None = None, dtype: Any = None, device: Any = None) -> Tensor:
    return paddle.eye(n, m, device=device).astype(dtype or paddle.get_default_dtype())


def _meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    tensors = tuple(tensors[0]) if isinstance(tensors[0], (list, tuple)) else tensors
    axes = [1, 0, *range(2, len(tensors))] if indexing == "xy" and len(tensors) > 1 else range(len(tensors))
    shape = [int(tensors[axis].numel()) for axis in axes]
    lines = ([-1 if other == axis else 1 for other in range(len(axes))] for axis in axes)
    return tuple(x.reshape(line).expand(shape) for x, line in zip(tensors, lines, strict=True))


def _bernoulli_(x: Tensor, p: Any = 0.5) -> Tensor:
    return _copy_(x, paddle.rand(x.shape, device=x.place) < p)


def _randint(*args: Any, dtype: Any = None, device: Any = None, **named: Any) -> Tensor:
    """Takes `[low,] high, size`."""
    *bounds, size = [*args, *(named[name] for name in ("low", "high", "size") if name in named)]
    values = paddle.randint(*bounds, shape=list(size)).astype(dtype or "int64")
    return values if device is None else values.to(device)
