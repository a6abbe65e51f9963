"""Sends the kernels that Paddle cannot differentiate at will through `_derivatives`, while the switch is on."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from types import BuiltinFunctionType
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.patching import Function
from .._core.second_order import COMPOSITE, is_on
from .._core.tensors import is_tracked
from .._core.writing import write
from .._derivatives import elementwise, linear, smooth, standardising
from .._derivatives.calls import Rule, differentiable_call, parts_of
from .._derivatives.culprits import without_derivative
from .._derivatives.rules import Choice
from .registry import wrap

_WHY = "Has derivatives of any order."
_RULES: dict[str, Rule | Choice] = {**elementwise.RULES, **linear.RULES, **smooth.RULES, **standardising.RULES}
# Paddle differentiates these any number of times itself, at least with the help of `second_order.COMPOSITE`.
_PADDLES = """
    add add_n assign assign_out cast concat expand flip mean reshape scale slice split split_with_num squeeze stack
    subtract sum transpose unsqueeze view_shape where
"""
# Likewise, but its formulas lack the conjugates that complex numbers need.
_PADDLES_IF_REAL = "cos divide erf exp gelu log matmul multiply rsqrt sigmoid sin softmax sqrt tanh"
_OPERATORS = {"mul": "multiply", "truediv": "divide", "matmul": "matmul", "pow": "elementwise_pow", "mod": "remainder"}
# Some kernels take their tensors by keyword too.
_KEYWORDS = (("x", "input"), ("y", "other", "mat2", "tensor", "grid", "indices"), ("value", "values"))
_COMPLEX64, _COMPLEX128 = paddle.complex64, paddle.complex128


def _has_complex(values: Any) -> bool:
    for value in values:
        dtype = getattr(value, "dtype", None)
        if dtype is _COMPLEX64 or dtype is _COMPLEX128 or isinstance(value, complex):
            return True
    return False


def _is_odd_product(values: Any) -> bool:
    """Paddle's second derivative of a product can raise or abort on a vector, and on a matrix without elements."""
    shapes = (value.shape for value in values if isinstance(value, Tensor))
    return any(len(shape) == 1 or 0 in shape for shape in shapes) or _has_complex(values)


def _need_of(name: str) -> Callable[[Any], bool]:
    """Tells from the arguments whether a call needs a rule."""
    if name not in _PADDLES_IF_REAL.split():
        return bool
    return {"matmul": _is_odd_product, "softmax": lambda values: not values[0].ndim}.get(name, _has_complex)


def _positional(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    for names in _KEYWORDS[len(args) :]:
        if (name := next((name for name in names if name in kwargs), None)) is None:
            break
        args = (*args, kwargs.pop(name))
    return args


def _is_recorded(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    if not paddle.is_grad_enabled() or kwargs.get("out") is not None:
        return False
    parts = parts_of((args, *kwargs.values()))
    return any(issubclass(type(part), Tensor) and not part.stop_gradient for part in parts)


def _is_square(name: str, args: tuple[Any, ...]) -> bool:
    is_second_power = name in ("pow", "elementwise_pow") and type(args[1]) in (int, float) and args[1] == 2
    return (is_second_power or name == "square") and args[0].dtype in (paddle.float32, paddle.float64)


def _differentiable(name: str, kernel: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    args, rule = _positional(args, kwargs), _RULES.get(name)
    if _is_square(name, args):
        return args[0] * args[0]  # the same numbers, by a node that needs no rule
    if rule is not None and not isinstance(rule, Rule):
        rule = rule(*args, **kwargs)
    return differentiable_call(kernel, rule or without_derivative(name), args, kwargs)


def _kernel(name: str, own: Function) -> Function:
    needs_rule = _need_of(name)

    def call(*args: Any, **kwargs: Any) -> Any:
        if is_on() and needs_rule((*args, *kwargs.values())) and _is_recorded(args, kwargs):
            return _differentiable(name, own, args, kwargs)
        return own(*args, **kwargs)

    return call


def _in_place_kernel(name: str, own: Function) -> Function:
    needs_rule = _need_of(name)

    def on_a_copy(target: Tensor, *args: Any, **kwargs: Any) -> Any:
        result = own(copy := target.clone(), *args, **kwargs)
        return copy if result is None else result

    def call(*args: Any, **kwargs: Any) -> Any:
        if not (is_on() and needs_rule(args) and _is_recorded(args, kwargs)):
            return own(*args, **kwargs)
        if type(target := args[0]) is not Tensor or (target.is_leaf and is_tracked(target)):
            return own(*args, **kwargs)
        result = _differentiable(name, on_a_copy, args, kwargs)
        if isinstance(result, tuple):
            return write(target, result[0], is_new=True), *result[1:]
        return write(target, result, is_new=True)

    return call


def _operator(name: str, is_reflected: bool, own: Function) -> Function:
    """These reach their kernels inside Paddle's C++."""
    needs_rule = _need_of(name)

    def reflected(other: Any, self: Tensor) -> Any:
        return own(self, other)

    def operate(self: Tensor, other: Any) -> Any:
        if is_on() and needs_rule((self, other)) and is_tracked(self, other):
            return _differentiable(name, *((reflected, (other, self)) if is_reflected else (own, (self, other))), {})
        return own(self, other)

    return operate


def _outlasting_passes(own: Function) -> Function:
    """Points are often prepared once, as in `points.requires_grad_().float()[:, :1]`, and used in every step.

    torch's nodes for that have saved nothing, and stay. Paddle's serve for one backward pass.
    """

    def call(*args: Any, **kwargs: Any) -> Any:
        if not (is_on() and args and type(x := args[0]) is Tensor and not x.stop_gradient):
            return own(*args, **kwargs)
        if not x.is_leaf and not hasattr(x, "_is_of_an_input"):
            return own(*args, **kwargs)
        if type(result := differentiable_call(own, linear.LASTING, args, kwargs)) is Tensor and not result.is_leaf:
            result._is_of_an_input = True
        return result

    return call


def _reading(own: Function) -> Function:
    def read_items(tensor: Tensor, key: tuple[Any, ...]) -> Tensor:
        if is_on() and is_tracked(tensor) and not all(map(_is_plain_slice, key)):
            return _differentiable("read_items", own, (tensor, key), {})
        return own(tensor, key)

    return read_items


def _is_plain_slice(item: Any) -> bool:
    return item is ... or item is None or type(item) is int or (type(item) is slice and item.step is None)


def _holders() -> dict[str, list[Any]]:
    """For each kernel, the modules of Paddle that have imported it by name."""
    holders: dict[str, list[Any]] = {}
    for path, module in list(sys.modules.items()):
        if path.startswith(("paddle.tensor.", "paddle.nn.functional", "paddle.linalg")):
            for name, value in vars(module).items():
                if type(value) is BuiltinFunctionType:
                    holders.setdefault(name, []).append(module)
    return holders


private.allow_composite_gradients(COMPOSITE.split())
_importers = _holders()
for _name in private.differentiable_kernels():
    _plain = _name.removesuffix("_")
    if _plain not in _PADDLES.split() and not _name.startswith("sparse_"):
        _wrapper = functools.partial(_kernel if _name == _plain else _in_place_kernel, _plain)
        wrap(_name, _wrapper, [private.kernels, *_importers.get(_name, ())], _WHY)
for _symbol, _name in _OPERATORS.items():
    for _side in ("", "r"):
        wrap(f"__{_side}{_symbol}__", functools.partial(_operator, _name, bool(_side)), [Tensor], _WHY)
wrap("read_items", _reading, [private], _WHY)
wrap("read_items", _outlasting_passes, [private], _WHY)
for _name in ("cast", "flatten", "reshape", "squeeze", "transpose", "unsqueeze", "view_shape"):
    wrap(_name, _outlasting_passes, [private.kernels], _WHY)
wrap("write_items", functools.partial(_in_place_kernel, "write_items"), [private], _WHY)
