"""What Paddle's activations, dropout and simple losses refuse and torch's take, and the names that they lack."""

from __future__ import annotations

import importlib
import operator
from collections.abc import Callable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from .._core.dtypes import WIDER, cast, category, floating, widened
from .._core.lazy import ROOT
from .._core.patching import Function, add, guard, original, rescue
from .._core.tensors import is_eager
from .._ops.distances import pairwise_distance
from .._ops.probabilities import log_softmax, softmax

_TORCH_KEYWORDS = {"x": "input", "label": "target", "axis": "dim", "epsilon": "eps"}


def _shim(name: str) -> Function:
    """A function of `nn.functional` that also takes Paddle's keywords. It is loaded when first called."""

    def call(*args: Any, **kwargs: Any) -> Any:
        function = getattr(importlib.import_module(f"{ROOT}.nn.functional"), name)
        return function(*args, **{_TORCH_KEYWORDS.get(key, key): item for key, item in kwargs.items() if key != "name"})

    return call


def _number(value: Any) -> Any:
    """torch reads a tensor or a numpy scalar where a number is due."""
    return value.item() if hasattr(value, "item") else value


def _in_wider_dtype(name: str, integers: Callable[..., Tensor] | None = None) -> Function:
    """`integers` computes the function of an integer tensor, where torch has one."""
    own = original(getattr(F, name))

    def call(*args: Any, **kwargs: Any) -> Tensor:
        input, *rest = args or [kwargs.pop("x" if "x" in kwargs else "input")]
        rest, options = [*map(_number, rest)], {key: _number(item) for key, item in kwargs.items()}
        if category(input.dtype) < 2 and integers is not None:
            return integers(input, *rest, **options)
        if input.dtype in WIDER and input.is_floating_point():
            return cast(own(widened(input), *rest, **options), input.dtype)
        return own(input, *rest, **options)

    return call


def _clamped(input: Tensor, low: float, high: float | None = None) -> Tensor:
    if input.dtype == paddle.bool:
        raise RuntimeError("this activation does not take a tensor of bools")
    wide = widened(input)
    raised = paddle.maximum(wide, cast(int(low), wide.dtype))
    return cast(raised if high is None else paddle.minimum(raised, cast(int(high), wide.dtype)), input.dtype)


def _as_floats(name: str) -> Function:
    return lambda input, *args, **kwargs: getattr(F, name)(floating(input), *args, **kwargs)


_OF_INTEGERS: dict[str, Function] = {
    "relu": lambda input, name=None: _clamped(input, 0),
    "relu6": lambda input, name=None: _clamped(input, 0, 6),
    "hardtanh": lambda input, min=-1, max=1, name=None: _clamped(input, min, max),
    **{name: _as_floats(name) for name in ("sigmoid", "softsign", "tanh", "tanhshrink")},
}
_OF_FLOATS = (
    *("elu", "gelu", "glu", "hardsigmoid", "hardswish", "leaky_relu", "log_sigmoid", "mish"),
    *("selu", "silu", "softplus", "softshrink"),
)
for _name in (*_OF_INTEGERS, *_OF_FLOATS):
    rescue(_name, _in_wider_dtype(_name, _OF_INTEGERS.get(_name)), [F])


def _softmax(x: Tensor, axis: int | None = -1, dtype: Any = None, name: str | None = None) -> Tensor:
    if isinstance(axis, int) and x.dtype not in WIDER and dtype is None:
        return original(F.softmax)(x, axis)  # for its error
    return _shim("softmax")(x, _number(axis), dtype=dtype)


def _dropout(x: Tensor, p: Any = 0.5, axis: Any = None, training: Any = True, **options: Any) -> Tensor:
    if axis is not None or options.get("inplace") or options.get("mode", "upscale_in_train") != "upscale_in_train":
        return original(F.dropout)(x, p, axis, training, **options)
    if not training and 0 <= p <= 1:
        return x
    if not x.is_floating_point():
        raise RuntimeError(f"dropout needs a floating-point tensor, not one of {x.dtype}")
    return cast(original(F.dropout)(widened(x), float(p)), x.dtype)


def _within_bounds(own: Function) -> Function:
    """For each ignored target, the CPU kernel writes past the end of a reduced result."""

    def nll_loss(
        input: Tensor,
        label: Tensor,
        weight: Any = None,
        ignore_index: int = -100,
        reduction: str = "mean",
        name: Any = None,
    ) -> Tensor:
        is_safe = is_eager(label) and (not label.place.is_cpu_place() or not paddle.any(label == ignore_index))
        if reduction not in ("sum", "mean") or is_safe:
            return own(input, label, weight, ignore_index, reduction, name)
        total = own(input, label, weight, ignore_index, "none").sum()
        if reduction == "sum":
            return total
        count = -own(paddle.ones_like(input), label, weight, ignore_index, "none").sum().detach()
        return total / paddle.where(count == 0, paddle.ones_like(count), count)

    return nll_loss


def _nll_loss(input: Tensor, label: Tensor, weight: Tensor | None = None, *args: Any, **options: Any) -> Tensor:
    return _shim("nll_loss")(
        input, label, weight, **dict(zip(("ignore_index", "reduction"), args, strict=False)), **options
    )


def _pairwise_distance(
    x: Tensor, y: Tensor, p: float = 2.0, epsilon: float = 1e-6, keepdim: bool = False, name: str | None = None
) -> Tensor:
    return pairwise_distance(x, y, p, epsilon, keepdim)


def _simple_loss(shim: str) -> Function:
    def loss(input: Tensor, label: Tensor, reduction: str = "mean", name: str | None = None) -> Tensor:
        return _shim(shim)(input, label, reduction=reduction)

    return loss


def _forward_of(name: str) -> Function:
    return lambda self, *args, **kwargs: _shim(name)(*args, **kwargs, reduction=self.reduction)


rescue("softmax", _softmax, [F])
rescue("dropout", _dropout, [F])
rescue("normalize", _shim("normalize"), [F])
rescue("pairwise_distance", _pairwise_distance, [F])
guard("nll_loss", _within_bounds, [F])
rescue("nll_loss", _nll_loss, [F])
for _name, _layer in (("l1_loss", nn.L1Loss), ("mse_loss", nn.MSELoss)):
    rescue(_name, _simple_loss(_name), [F])
    rescue("forward", _forward_of(_name), [_layer])


def _relu(self: Tensor) -> Tensor:
    return F.relu(self)


def _prelu(self: Tensor, weight: Tensor) -> Tensor:
    return F.prelu(self, weight)


add("relu", _relu)
add("relu_", _shim("relu_"))
add("prelu", _prelu)
add("hardshrink", _shim("hardshrink"))
add("log_softmax", log_softmax)
rescue("softmax", softmax)


def _alias(private: str) -> property:
    return property(operator.attrgetter(private), lambda self, value: setattr(self, private, value))


def _approximation(self: nn.GELU) -> str:
    return {False: "none", True: "tanh"}.get(self._approximate, self._approximate)


add("inplace", False, [nn.ELU, nn.Hardsigmoid, nn.Hardswish, nn.LeakyReLU, nn.Mish, nn.ReLU, nn.ReLU6, nn.SELU])
add("negative_slope", _alias("_negative_slope"), [nn.LeakyReLU])
add("alpha", _alias("_alpha"), [nn.ELU])
add("beta", _alias("_beta"), [nn.Softplus])
add("threshold", _alias("_threshold"), [nn.Softplus])
add("dim", _alias("_axis"), [nn.Softmax])
add("approximate", _alias("_approximate").getter(_approximation), [nn.GELU])
add("min_val", 0.0, [nn.ReLU6])
add("max_val", 6.0, [nn.ReLU6])
