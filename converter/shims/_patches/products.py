"""Products in the dtypes, layouts and notations for which Paddle raises."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import renamed
from .._core.derivatives import is_partly_tracked, tracked_alias
from .._core.dtypes import cast, category, promoted, widened
from .._core.patching import add, intercept, original, rescue
from .._core.tensors import TENSOR_TYPES, is_eager, is_tensor
from .._ops import contraction, products

Function = Callable[..., Any]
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


def _with_torch_names(function: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **renamed(kwargs, _OPERAND_NAMES))

    return call


def _added_to_input(shim: Function) -> Function:
    def call(input: Tensor, x: Tensor, y: Tensor, beta: float = 1, alpha: float = 1, name: Any = None) -> Any:
        return shim(input, x, y, beta=beta, alpha=alpha)

    return call


def _tensordot(x: Tensor, y: Tensor, axes: Any = 2, name: Any = None) -> Tensor:
    return contraction.tensordot(x, y, axes)


def _matmul_operator(self: Tensor, other: Any) -> Any:
    return _matmul(self, other) if is_tensor(other) else NotImplemented


def _fails_in_backward(x: Any = None, y: Any = None, *args: Any, **kwargs: Any) -> bool:
    """Paddle's writes outside its buffers for batches of two ranks, and raises for an empty product with a constant."""
    try:
        if kwargs:
            x, y = kwargs.get("input", x), kwargs.get("other", y)
        first, second = x.shape, y.shape
        if 0 in first or 0 in second:
            return is_partly_tracked(x, y)
        return len(first) != len(second) and len(first) > 2 and len(second) > 2
    except AttributeError:
        return False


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


for _name, _fallback in {
    "matmul": _matmul,
    "mm": _matmul_of_ranks("mm", 2, 2),
    "bmm": _matmul_of_ranks("bmm", 3, 3),
    "mv": _matmul_of_ranks("mv", 2, 1),
    "dot": _matmul_of_ranks("dot", 1, 1),
    "outer": _outer,
    "kron": _kron,
    "trace": _trace,
}.items():
    rescue(_name, _with_torch_names(_fallback), _OWNERS)  # type: ignore[arg-type]
rescue("addmm", _added_to_input(products.addmm), _OWNERS)
rescue("baddbmm", _added_to_input(products.baddbmm), _OWNERS)
rescue("einsum", contraction.einsum, [paddle])
rescue("tensordot", _tensordot, [paddle])
rescue("__matmul__", _matmul_operator)
intercept("matmul", _fails_in_backward, _with_torch_names(_matmul_with_backward), _OWNERS)
intercept("__matmul__", _fails_in_backward, _matmul_with_backward)
add("ger", _ger)
for _name in ("addbmm", "addbmm_", "addmv", "addmv_", "addr", "addr_", "vdot"):
    add(_name, getattr(products, _name))
