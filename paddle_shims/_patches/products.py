"""Products in the dtypes, layouts and notations for which Paddle raises."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from .._core.autocasting import is_autocasting
from .._core.derivatives import is_partly_tracked, tracked_alias
from .._core.dtypes import cast, category, promoted, widened
from .._core.patching import Function, original
from .._core.tensors import TENSOR_TYPES, is_eager, is_sparse_stand_in, is_tensor
from .._ops import contraction, products
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    has_empty,
    has_keyword,
    lacks_kernel,
    mixes_dtypes,
    mixes_kinds,
    tensors_among,
)
from .registry import add, divert

_WHY = "As `matmul`."
_OWNERS = (paddle, *TENSOR_TYPES)
_OPERAND_NAMES = {"input": "x", **dict.fromkeys(("other", "mat2", "vec", "vec2", "tensor"), "y")}


def _matmul(x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False, name: Any = None) -> Tensor:
    if x.dtype != y.dtype or x.dtype == paddle.bool:
        raise RuntimeError(f"a matrix product needs one numeric dtype, not {x.dtype} and {y.dtype}")
    if any(is_eager(operand) and not operand.is_dense() for operand in (x, y)):
        from ..sparse._products import matmul

        return matmul(x.t() if transpose_x else x, y.t() if transpose_y else y)
    return cast(original(paddle.matmul)(widened(x), widened(y), transpose_x, transpose_y), x.dtype)


def _matmul_of_ranks(api: str, *ranks: int) -> Function:
    def product(x: Tensor, y: Tensor, name: Any = None) -> Tensor:
        if (x.ndim, y.ndim) != ranks or list(x.shape[:-2]) != list(y.shape[:-2]):
            raise RuntimeError(f"{api} cannot multiply the shapes {list(x.shape)} and {list(y.shape)}")
        return _matmul(x, y)

    return product


def _outer(x: Tensor, y: Tensor, name: Any = None) -> Tensor:
    if x.ndim != 1 or y.ndim != 1:
        raise RuntimeError(f"outer needs two vectors, not the shapes {list(x.shape)} and {list(y.shape)}")
    x, y = promoted(x, y)
    return cast(widened(x).unsqueeze(1) * widened(y), x.dtype)


def _kron(x: Tensor, y: Tensor, name: Any = None) -> Tensor:
    dtype = promoted(x.reshape([math.prod(x.shape)]), y.reshape([math.prod(y.shape)]))[0].dtype
    return cast(original(paddle.kron)(widened(cast(x, dtype)), widened(cast(y, dtype))), dtype)


def _trace(x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    dtype = x.dtype if category(x.dtype) > 1 else paddle.int64
    return cast(original(paddle.trace)(widened(cast(x, dtype)), *args, **kwargs), dtype)


def _added_to_input(shim: Function) -> Function:
    def call(input: Tensor, x: Tensor, y: Tensor, beta: float = 1, alpha: float = 1, name: Any = None) -> Any:
        return shim(input, x, y, beta=beta, alpha=alpha)

    return call


def _tensordot(x: Tensor, y: Tensor, axes: Any = 2, name: Any = None) -> Tensor:
    return contraction.tensordot(x, y, axes)


def _matmul_operator(self: Tensor, other: Any) -> Any:
    return _matmul(self, other) if is_tensor(other) else NotImplemented


def _fails_in_backward(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Paddle's writes outside its buffers for batches of two ranks, and raises for an empty product with a constant."""
    if len(data) != 2 or not is_tensor(data[0]) or not is_tensor(data[1]):
        return False
    first, second = data[0].shape, data[1].shape
    if 0 in first or 0 in second:
        return is_partly_tracked(*data)
    return len(first) != len(second) and len(first) > 2 and len(second) > 2


def _is_refused(kernel: str) -> Test:
    """Two dtypes are a mistake on torch too, except under autocast, where Paddle takes them."""
    lacks = lacks_kernel(kernel)

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        for value in data:
            if is_eager(value) and not value.is_dense():
                return is_sparse_stand_in(value)
        return bool(lacks(data, args, kwargs)) and not mixes_dtypes(data, args, kwargs)

    return test


def _has_other_rank(rank: int) -> Test:
    """Paddle broadcasts the addend only from some ranks."""
    return lambda data, args, kwargs: any(
        tensor.ndim != rank or 0 in tensor.shape for tensor in tensors_among((argument(args, kwargs, 0, "input"),))
    )


def _is_refused_equation(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    if not args or not isinstance(args[0], str):
        return bool(args) and is_tensor(args[0])  # torch's form with lists of numbers
    operands = args[1:]
    if len(operands) == 1 and isinstance(operands[0], list | tuple):
        return True
    is_mixed = mixes_dtypes(operands, args, kwargs)
    return bool(
        has_empty(operands, args, kwargs)
        or mixes_kinds(operands, args, kwargs)
        or (not is_mixed and _NO_EINSUM(operands, args, kwargs))
        or (is_mixed and not is_autocasting())
    )


def _matmul_with_backward(x: Tensor, y: Tensor, *args: Any, **kwargs: Any) -> Any:
    if not is_tensor(y):
        return NotImplemented
    if 0 in x.shape or 0 in y.shape:
        return paddle.matmul(tracked_alias(x), tracked_alias(y), *args, **kwargs)
    while x.ndim != y.ndim:
        x, y = (x.unsqueeze(0), y) if x.ndim < y.ndim else (x, y.unsqueeze(0))
    return paddle.matmul(x, y, *args, **kwargs)


def _ger(self: Tensor, vec2: Tensor) -> Tensor:
    return paddle.outer(self, vec2)


_NO_EINSUM = lacks_kernel("einsum")
for _name, _shim in {
    "matmul": _matmul,
    "mm": _matmul_of_ranks("mm", 2, 2),
    "bmm": _matmul_of_ranks("bmm", 3, 3),
    "mv": _matmul_of_ranks("mv", 2, 1),
    "dot": _matmul_of_ranks("dot", 1, 1),
}.items():
    _kernel = "matmul" if _name == "mm" else _name
    divert(_name, _shim, _is_refused(_kernel), owners=_OWNERS, data=2, keywords=_OPERAND_NAMES)
divert("outer", _outer, mixes_kinds, lacks_kernel("multiply matmul"), owners=_OWNERS, data=2, keywords=_OPERAND_NAMES)
divert(
    "kron",
    _kron,
    mixes_dtypes,
    lacks_kernel("kron"),
    has_keyword("input other"),
    owners=_OWNERS,
    data=2,
    keywords=_OPERAND_NAMES,
)
divert("trace", _trace, lacks_kernel("trace"), owners=_OWNERS, keywords=_OPERAND_NAMES)
for _name, _rank in (("addmm", 2), ("baddbmm", 3)):
    _shim = _added_to_input(getattr(products, _name))
    _names = {"mat1": "x", "mat2": "y", "batch1": "x", "batch2": "y"}
    divert(_name, _shim, _is_refused(_name), _has_other_rank(_rank), owners=[paddle], data=3, keywords=_names)
divert("einsum", contraction.einsum, _is_refused_equation, owners=[paddle], data=None)
divert("tensordot", _tensordot, lacks_kernel("matmul"), owners=[paddle], data=2)
divert("__matmul__", _matmul_operator, _is_refused("matmul"), data=2, why=_WHY)
divert("__rmatmul__", lambda self, other: _matmul(other, self), _is_refused("matmul"), data=2, why=_WHY)
divert("matmul", _matmul_with_backward, _fails_in_backward, owners=_OWNERS, data=2, keywords=_OPERAND_NAMES)
divert("__matmul__", _matmul_with_backward, _fails_in_backward, data=2, why=_WHY)
add("ger", _ger)
for _name in ("addbmm", "addbmm_", "addmv", "addmv_", "addr", "addr_", "vdot"):
    add(_name, getattr(products, _name))
