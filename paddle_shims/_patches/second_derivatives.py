"""Stand-ins for the Paddle operators that have no second derivative. They act only while the switch is on."""

from __future__ import annotations

import functools
import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from .._core.adapting import renamed
from .._core.multilinear import multilinear
from .._core.saving import as_it_is_now
from .._core.second_order import is_on
from .._core.tensors import is_eager, is_tracked
from .registry import wrap

Function = Callable[..., Any]
_PADDLE_NAMES = {"input": "x", "dim": "axis", "keepdims": "keepdim"}
_EVERYWHERE = (paddle, Tensor, F, paddle.linalg)


def _stand_in(names: str, composed: Function, owners: Sequence[Any] = _EVERYWHERE) -> None:
    """`composed` gets Paddle's own function, then the arguments."""
    for name in names.split():
        for owner in owners:
            if hasattr(owner, name):
                wrap(name, functools.partial(_switching, composed), [owner], "Has a second derivative.")


def _switching(composed: Function, own: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        values = (*args, *kwargs.values())
        if is_on() and is_tracked(*values) and any(map(is_eager, values)) and not _inside.is_set:
            kwargs.pop("name", None)
            return composed(functools.partial(_call_own, own), *args, **renamed(kwargs, _PADDLE_NAMES))
        return own(*args, **kwargs)

    return call


class _Inside(threading.local):
    is_set = False


_inside = _Inside()


def _call_own(own: Function, *args: Any, **kwargs: Any) -> Any:
    """Paddle's functions call one another; those calls must stay its own."""
    was_inside, _inside.is_set = _inside.is_set, True
    try:
        return own(*args, **kwargs)
    finally:
        _inside.is_set = was_inside


def _linear(own: Function, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return multilinear(lambda operand: own(operand, *args, **kwargs), x)


def _convolution(
    own: Function, x: Tensor, weight: Tensor, bias: Tensor | None = None, *args: Any, **kwargs: Any
) -> Tensor:
    result = multilinear(lambda *operands: own(*operands, None, *args, **kwargs), x, weight)
    return result if bias is None else result + _per_channel(bias, result)


def _per_channel(values: Tensor, x: Tensor) -> Tensor:
    return values.reshape([-1] + [1] * (x.ndim - 2))


def _affine(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    x = x if weight is None else x * _per_channel(weight, x)
    return x if bias is None else x + _per_channel(bias, x)


def _standardised(rows: Tensor, epsilon: float) -> Tensor:
    centred = rows - rows.mean(-1, keepdim=True)
    return centred * paddle.rsqrt((centred * centred).mean(-1, keepdim=True) + epsilon)


def _layer_norm(
    own: Function,
    x: Tensor,
    normalized_shape: Any,
    weight: Any = None,
    bias: Any = None,
    epsilon: float = 1e-5,
    *,
    eps: float | None = None,
) -> Tensor:
    shape = [normalized_shape] if isinstance(normalized_shape, int) else list(normalized_shape)
    result = _standardised(x.reshape([-1, math.prod(shape)]), eps or epsilon).reshape(x.shape)
    result = result if weight is None else result * weight.reshape(shape)
    return result if bias is None else result + bias.reshape(shape)


def _group_norm(
    own: Function,
    x: Tensor,
    num_groups: int,
    epsilon: float = 1e-5,
    weight: Any = None,
    bias: Any = None,
    **layout: Any,
) -> Tensor:
    return _affine(_standardised(x.reshape([x.shape[0], num_groups, -1]), epsilon).reshape(x.shape), weight, bias)


def _shifted(x: Tensor, axis: Any, dtype: Any = None) -> Tensor:
    x = x if dtype is None else x.astype(dtype)
    return x - x.detach().max(axis, keepdim=True)


def _softmax(own: Function, x: Tensor, axis: int = -1, dtype: Any = None) -> Tensor:
    powers = _shifted(x, axis, dtype).exp()
    return powers / powers.sum(axis, keepdim=True)


def _log_softmax(own: Function, x: Tensor, axis: int = -1, dtype: Any = None) -> Tensor:
    shifted = _shifted(x, axis, dtype)
    return shifted - shifted.exp().sum(axis, keepdim=True).log()


def _logsumexp(own: Function, x: Tensor, axis: Any = None, keepdim: bool = False) -> Tensor:
    return _shifted(x, axis).exp().sum(axis, keepdim=keepdim).log() + x.detach().max(axis, keepdim=keepdim)


def _extreme(own: Function, x: Tensor, axis: Any = None, keepdim: bool = False) -> Tensor:
    is_chosen = (x.detach() == own(x.detach(), axis, True)).astype(x.dtype)
    return paddle.where(is_chosen > 0, x, paddle.zeros_like(x)).sum(axis, keepdim=keepdim) / is_chosen.sum(
        axis, keepdim=keepdim
    )


def _topk(own: Function, x: Tensor, k: int, axis: int | None = -1, *args: Any, **kwargs: Any) -> Any:
    found = own(x.detach(), k, axis, *args, **kwargs)
    pair = (x.take_along_axis(found[1], -1 if axis is None else axis, broadcast=False), found[1])
    return found._make(pair) if hasattr(found, "_make") else pair


def _max_pool(mask_position: int, own: Function, x: Tensor, *args: Any, **kwargs: Any) -> Any:
    if len(args) > mask_position:
        wants_mask, args = args[mask_position], (*args[:mask_position], True, *args[mask_position + 1 :])
    else:
        wants_mask, kwargs = kwargs.get("return_mask"), {**kwargs, "return_mask": True}
    _, mask = own(x.detach(), *args, **kwargs)
    rows = [*x.shape[:2], -1]
    values = x.reshape(rows).take_along_axis(mask.reshape(rows).astype("int64"), 2, broadcast=False).reshape(mask.shape)
    return (values, mask) if wants_mask else values


def _norm(own: Function, x: Tensor, p: Any = None, axis: Any = None, keepdim: bool = False, **more: Any) -> Tensor:
    order = 2 if p in (None, "fro") else p
    is_matrix_norm = p not in (None, "fro") and isinstance(axis, list | tuple) and len(axis) == 2
    if more or is_matrix_norm or isinstance(order, str) or not 0 < order < math.inf:
        return own(x, p, axis, keepdim, **more)
    total = (x * x if order == 2 else x.abs() ** order).sum(axis, keepdim=keepdim)
    # As in torch, the gradient at zero is zero.
    return paddle.where(total > 0, total, paddle.ones_like(total)) ** (1 / order) * (total > 0).astype(x.dtype)


def _gelu(own: Function, x: Tensor, approximate: Any = False, name: object = None) -> Tensor:
    if approximate in (True, "tanh"):
        return 0.5 * x * (1 + paddle.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return 0.5 * x * (1 + paddle.erf(x / math.sqrt(2)))


def _normalize(own: Function, x: Tensor, p: float = 2, axis: int = 1, epsilon: float = 1e-12, **named: Any) -> Tensor:
    return x / paddle.norm(x, p, axis, True).clip(min=named.get("eps", epsilon))


def _batch_norm(own: Function, x: Tensor, mean: Tensor, variance: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    if kwargs.get("training") is not False or len(args) != 2:
        return own(x, mean, variance, *args, **kwargs)
    scale = paddle.rsqrt(variance + kwargs.get("epsilon", 1e-5))
    return _affine((x - _per_channel(mean, x)) * _per_channel(scale, x), *args)


def _subscript(own: Function, x: Tensor, index: Any) -> Tensor:
    parts = index if isinstance(index, tuple) else (index,)
    is_plain = all(
        part is ... or part is None or type(part) is int or getattr(part, "step", 0) is None for part in parts
    )
    return own(x, index) if is_plain else _linear(lambda operand: own(operand, index).clone(), x)


def _product_added(own: Function, x: Tensor, left: Tensor, right: Tensor, beta: Any = 1, alpha: Any = 1) -> Tensor:
    return beta * x + alpha * paddle.matmul(left, right)


def _atan2(own: Function, y: Tensor, x: Tensor) -> Tensor:
    """The angle of the point itself, plus the angle by which it moves."""
    fixed_y, fixed_x = y.detach(), x.detach()
    return own(fixed_y, fixed_x) + paddle.atan((y * fixed_x - x * fixed_y) / (x * fixed_x + y * fixed_y))


def _power(own: Function, x: Any, y: Any) -> Tensor:
    if not is_tracked(y):
        return (
            own(x, y)
            if not is_eager(y)
            else _WithSlope.apply(lambda base: own(base, y), lambda base: y * base ** (y - 1), x + 0 * y)
        )
    return paddle.exp(y * (paddle.log(x) if is_eager(x) else math.log(x)))


def _binary_cross_entropy(
    own: Function, x: Tensor, label: Tensor, weight: Any = None, reduction: str = "mean"
) -> Tensor:
    losses = -(label * _floored_log(x) + (1 - label) * _floored_log(1 - x))
    return _reduced(losses if weight is None else losses * weight, reduction)


def _floored_log(x: Tensor) -> Tensor:
    return paddle.where(x > 0, paddle.log(paddle.where(x > 0, x, paddle.ones_like(x))), paddle.full_like(x, -100))


def _reduced(losses: Tensor, reduction: str) -> Tensor:
    return losses if reduction == "none" else getattr(losses, reduction)()


class _WithSlope(paddle.autograd.PyLayer):
    """An elementwise operator whose derivative is written out, and so can be differentiated."""

    @staticmethod
    def forward(ctx: Any, own: Function, slope: Function, x: Tensor) -> Tensor:
        ctx.slope = slope
        ctx.save_for_backward(as_it_is_now(x))
        return own(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return gradient * ctx.slope(*ctx.saved_tensor())


_SLOPES: dict[str, Function] = {
    "erf": lambda x: 2 / math.sqrt(math.pi) * paddle.exp(-x * x),
    "log1p": lambda x: 1 / (1 + x),
    "log2": lambda x: 1 / (x * math.log(2)),
    "log10": lambda x: 1 / (x * math.log(10)),
    "expm1": lambda x: paddle.exp(x),
    "reciprocal": lambda x: -1 / (x * x),
    "tan": lambda x: 1 + paddle.tan(x) ** 2,
    "atan": lambda x: 1 / (1 + x * x),
    "asin": lambda x: paddle.rsqrt(1 - x * x),
    "sinh": lambda x: paddle.cosh(x),
    "cosh": lambda x: paddle.sinh(x),
    "log_sigmoid": lambda x: F.sigmoid(-x),
}
_FORMULAS: dict[str, Function] = {
    "relu6": lambda x: x.clip(0, 6),
    "hardtanh": lambda x, min=-1.0, max=1.0: x.clip(min, max),
    "hardsigmoid": lambda x, slope=1 / 6, offset=0.5: (x * slope + offset).clip(0, 1),
    "hardswish": lambda x: x * (x / 6 + 0.5).clip(0, 1),
    "softsign": lambda x: x / (1 + x.abs()),
    "mish": lambda x: x * paddle.tanh(F.softplus(x)),
    "selu": lambda x, scale=1.0507009873554805, alpha=1.6732632423543772: scale * F.elu(x, alpha),
    "prelu": lambda x, weight, **layout: F.relu(x) - _per_channel(weight, x) * F.relu(-x),
    "lerp": lambda x, y, weight: x + weight * (y - x),
    "dot": lambda x, y: (x * y).sum(-1),
}


def _formula(formula: Function, own: Function, *args: Any, **kwargs: Any) -> Tensor:
    return formula(*args[: formula.__code__.co_argcount], **kwargs)  # Paddle's layers also pass a name


def _sloped(slope: Function, own: Function, x: Tensor, name: object = None) -> Tensor:
    return _WithSlope.apply(own, slope, x)


for _name, _slope in _SLOPES.items():
    _stand_in(_name, functools.partial(_sloped, _slope))
for _name, _function in _FORMULAS.items():
    _stand_in(_name, functools.partial(_formula, _function))
_stand_in(
    "flatten cumsum roll tril triu interpolate pixel_shuffle pixel_unshuffle avg_pool3d adaptive_avg_pool3d", _linear
)
_stand_in("diagonal trace", lambda own, x, *args, **kwargs: _linear(lambda y: own(y, *args, **kwargs).clone(), x))
_stand_in("unfold fold nll_loss", _linear, [F])
_stand_in("addmm baddbmm", _product_added)
_stand_in("atan2", _atan2)
_stand_in("pow __pow__", _power)
_stand_in("__rpow__", lambda own, y, x: _power(own, x, y), [Tensor])
_stand_in("binary_cross_entropy", _binary_cross_entropy, [F])
_stand_in("l1_loss", lambda own, x, label, reduction="mean", name=None: _reduced((x - label).abs(), reduction), [F])
_stand_in("conv1d conv2d conv3d conv1d_transpose conv2d_transpose conv3d_transpose", _convolution, [F])
_stand_in("einsum", lambda own, equation, *operands: multilinear(functools.partial(own, equation), *operands), [paddle])
_stand_in(
    "embedding", lambda own, x, weight, *args, **kwargs: multilinear(lambda w: own(x, w, *args, **kwargs), weight)
)
_stand_in("dropout dropout2d dropout3d", lambda own, x, *args, **kwargs: x * own(paddle.ones_like(x), *args, **kwargs))
_stand_in("max_pool1d max_pool2d max_pool3d", functools.partial(_max_pool, 3), [F])
_stand_in("adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d", functools.partial(_max_pool, 1), [F])
_stand_in("layer_norm", _layer_norm, [F])
_stand_in("group_norm", _group_norm, [F])
_stand_in("softmax", _softmax, [F, Tensor])
_stand_in("log_softmax", _log_softmax, [F])
_stand_in("logsumexp", _logsumexp)
_stand_in("max min amax amin", _extreme)
_stand_in("topk", _topk)
_stand_in("norm vector_norm", _norm)
_stand_in("gelu", _gelu)
_stand_in("normalize", _normalize, [F])
_stand_in("batch_norm", _batch_norm, [F])
_stand_in("__getitem__", _subscript, [Tensor])
