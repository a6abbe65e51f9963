"""`torch._foreach_*`: an operator on each tensor of a list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import Function
from .._core.dtypes import cast
from .._core.tensors import is_tensor
from .._core.writing import update
from .conversions import copy_
from .reductions import p_norm
from .variants import OPERATORS

_POINTWISE = """
    abs acos add addcdiv addcmul asin atan ceil clamp_max clamp_min cos cosh div erf erfc exp expm1 floor frac lerp
    lgamma log log10 log1p log2 maximum minimum mul neg pow reciprocal round rsqrt sigmoid sign sin sinh sqrt sub tan
    tanh trunc
"""
# The keywords of torch's overloads, in the order of their positions.
_OPERANDS = (
    "self",
    "other",
    "scalar",
    "exponent",
    "src",
    "mat2",
    "tensor1",
    "tensor2",
    "tensors1",
    "weight",
    "weights",
)
_FACTORS = ("value", "scalars")


def _rows(name: str, args: Sequence[Any], kwargs: dict[str, Any]) -> list[tuple[Any, ...]]:
    """The operands of each call, taken out of `kwargs` too. What is no list serves every call."""
    operands = [*args, *(kwargs.pop(keyword) for keyword in (*_OPERANDS, *_FACTORS) if keyword in kwargs)]
    if len(operands) == 4 and is_tensor(operands[3]) and operands[3].ndim:  # one factor for each tensor
        operands[3] = operands[3].tolist()
    lengths = {len(operand) for operand in operands if isinstance(operand, Sequence)}
    if len(lengths) != 1 or 0 in lengths:
        raise RuntimeError(f"{name}() needs lists of one length, with at least one tensor")
    (length,) = lengths
    return list(
        zip(*(operand if isinstance(operand, Sequence) else [operand] * length for operand in operands), strict=True)
    )


def _mapped(name: str, function: Function) -> Function:
    def each(*args: Any, **kwargs: Any) -> tuple[Tensor, ...]:
        return tuple(function(*row, **kwargs) for row in _rows(name, args, kwargs))

    each.__name__ = each.__qualname__ = name
    return each


def _in_place(name: str, change: Function) -> Function:
    def each(*args: Any, **kwargs: Any) -> Any:
        tensors = args[0] if args else kwargs["self"]
        for row in _rows(name, args, kwargs):
            change(*row, **kwargs)
        return tensors

    each.__name__ = each.__qualname__ = name
    return each


def _with_factor(function: Function) -> Function:
    return lambda input, first, second, factor=1: function(input, first, second, value=factor)


def _updating(function: Function) -> Function:
    return lambda input, *args, **kwargs: update(input, function, *args, **kwargs)


def _norm(input: Tensor, ord: Any = 2, dtype: Any = None) -> Tensor:
    return p_norm(input, float(ord), dtype=dtype)


def _power_sum(input: Tensor, ord: Any = 2, dtype: Any = None) -> Tensor:
    return OPERATORS["sum"](OPERATORS["pow"](OPERATORS["abs"](cast(input, dtype or input.dtype)), ord))


_functions = {name: OPERATORS[name] for name in _POINTWISE.split()}
_functions |= {name: _with_factor(OPERATORS[name]) for name in ("addcdiv", "addcmul")}
# Against a number, an element on the bound keeps its whole gradient.
_functions |= {"maximum": OPERATORS["clamp_min"], "minimum": OPERATORS["clamp_max"]}
_changes = {name: _updating(function) for name, function in _functions.items()}
_changes |= {"copy": copy_, "zero": lambda input: copy_(input, 0)}
_functions |= {
    "clone": lambda input, memory_format=None: input.clone(),  # type: ignore[misc]
    "max": OPERATORS["max"],
    "mm": lambda input, mat2: paddle.mm(input, mat2),
    "norm": _norm,
    "powsum": _power_sum,
}
_exports = {f"_foreach_{name}": _mapped(f"_foreach_{name}", function) for name, function in _functions.items()}
_exports |= {f"_foreach_{name}_": _in_place(f"_foreach_{name}_", change) for name, change in _changes.items()}

globals().update(_exports)
__all__ = sorted(_exports)
