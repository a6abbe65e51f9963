"""What Paddle's activations, dropout and simple losses refuse and torch's take, and the names that they lack."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from .._core.dtypes import COMPLEX, HALVES, WIDER, cast, category, floating, widened
from .._core.factories import as_dtype
from .._core.lazy import ROOT
from .._core.patching import Function, original
from .._core.tensors import is_eager, is_tensor
from .._ops.distances import pairwise_distance
from .._ops.probabilities import log_softmax, softmax
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    dtypes_without,
    has_0d,
    has_dtype,
    has_keyword,
    has_number,
    is_on_cpu,
    lacks_float_kernel,
    lacks_kernel,
    mixes_dtypes,
    mixes_kinds,
    tensors_among,
)
from .registry import add, divert, wrap

_TORCH_KEYWORDS = {"x": "input", "label": "target", "axis": "dim", "epsilon": "eps"}


def _shim(name: str) -> Function:
    """A function of `nn.functional` that also takes Paddle's keywords. It is loaded when first called."""

    def call(*args: Any, **kwargs: Any) -> Any:
        function = getattr(importlib.import_module(f"{ROOT}.nn.functional"), name)
        return function(*args, **{_TORCH_KEYWORDS.get(key, key): item for key, item in kwargs.items() if key != "name"})

    return call


def _in_wider_dtype(name: str, integers: Callable[..., Tensor] | None = None) -> Function:
    """`integers` computes the function of an integer tensor, where torch has one."""
    own = original(getattr(F, name))

    def call(*args: Any, **kwargs: Any) -> Tensor:
        input, *rest = args or [kwargs.pop("x" if "x" in kwargs else "input")]
        if category(input.dtype) < 2 and integers is not None:
            return integers(input, *rest, **kwargs)
        if input.dtype in WIDER and input.is_floating_point():
            return cast(own(widened(input), *rest, **kwargs), input.dtype)
        return own(input, *rest, **kwargs)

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
    *("selu", "silu", "softshrink"),
)
_KERNELS = {"glu": "sigmoid multiply", "log_sigmoid": "logsigmoid", "tanhshrink": "tanh_shrink"}
for _name in (*_OF_INTEGERS, *_OF_FLOATS):
    _shim_of_name = _in_wider_dtype(_name, _OF_INTEGERS.get(_name))
    divert(_name, _shim_of_name, lacks_kernel(_KERNELS.get(_name, _name)), owners=[F])


_is_complex = has_dtype(*COMPLEX)
divert("tanhshrink", lambda x, name=None: x - paddle.tanh(x), _is_complex, owners=[F])
divert("softsign", lambda x, name=None: x / (1 + paddle.abs(x)), _is_complex, owners=[F])  # Paddle's gradient is wrong


def _softmax(x: Tensor, axis: int | None = -1, dtype: Any = None, name: str | None = None) -> Tensor:
    return _shim("softmax")(x, axis, dtype=dtype)


def _dropout(x: Tensor, p: Any = 0.5, axis: Any = None, training: Any = True, **paddles_defaults: Any) -> Tensor:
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


def _is_refused_softmax(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """The dtype that is asked for counts, if there is one."""
    dtype = argument(args, kwargs, 2, "dtype")
    if not (tensors := tensors_among(data)) or argument(args, kwargs, 1, "axis", "dim", default=-1) is None:
        return bool(tensors)
    dtype = tensors[0].dtype if dtype is None else as_dtype(dtype)
    return dtype is not paddle.float32 and dtype in HALVES and _NO_SOFTMAX(dtype, lambda: is_on_cpu(tensors[0]))


def _is_refused_dropout(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    is_of_torch = argument(args, kwargs, 2, "axis") is None and len(args) < 5 and not kwargs.get("inplace")
    if not is_of_torch or kwargs.get("mode", "upscale_in_train") != "upscale_in_train":
        return False
    training = argument(args, kwargs, 3, "training", default=True)
    lacks = _NO_FLOAT_DROPOUT if training else _NO_DROPOUT
    return not isinstance(training, bool) or bool(lacks(data, args, kwargs))


def _is_refused_nll(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    input, label = argument(args, kwargs, 0, "input"), argument(args, kwargs, 1, "label", "target")
    if not is_tensor(input) or not is_tensor(label):
        return False
    weight = argument(args, kwargs, 2, "weight")
    is_odd = input.ndim == 1 or label.dtype is paddle.uint8 or mixes_dtypes((input, weight), args, kwargs)
    return bool(is_odd or _NO_NLL((input,), args, kwargs))


def _within_layer(test: Test) -> Test:
    return lambda data, args, kwargs: test(data[1:], args[1:], kwargs)


_NO_SOFTMAX, _NO_DROPOUT, _NO_NLL = dtypes_without("softmax"), lacks_kernel("dropout"), lacks_kernel("nll_loss")
_NO_FLOAT_DROPOUT = lacks_float_kernel("dropout")
_OF_A_DIFFERENCE = (has_number, mixes_kinds, lacks_kernel("subtract abs square mean_all"))
divert("softmax", _softmax, _is_refused_softmax, owners=[F], keywords={"input": "x", "dim": "axis"})
divert("dropout", _dropout, _is_refused_dropout, owners=[F], keywords={"input": "x"})
divert("normalize", _shim("normalize"), lacks_float_kernel("p_norm"), has_0d, owners=[F])
divert("pairwise_distance", _pairwise_distance, has_number, mixes_kinds, lacks_kernel("p_norm"), owners=[F], data=2)
wrap("nll_loss", _within_bounds, [F])
divert("nll_loss", _nll_loss, _is_refused_nll, owners=[F], data=3, keywords={"target": "label"})
for _name, _layer in (("l1_loss", nn.L1Loss), ("mse_loss", nn.MSELoss)):
    divert(_name, _simple_loss(_name), *_OF_A_DIFFERENCE, owners=[F], data=2, keywords={"target": "label"})
    divert(
        "forward",
        _forward_of(_name),
        *map(_within_layer, _OF_A_DIFFERENCE),
        has_keyword("target"),
        owners=[_layer],
        data=3,
    )


def _relu(self: Tensor) -> Tensor:
    return F.relu(self)


def _prelu(self: Tensor, weight: Tensor) -> Tensor:
    return F.prelu(self, weight)


add("relu", _relu)
add("relu_", _shim("relu_"))
add("prelu", _prelu)
add("hardshrink", _shim("hardshrink"))
add("log_softmax", log_softmax)
divert("softmax", softmax, _is_refused_softmax)
