"""The kinds of rule. Each writes the gradient of a kernel so that it can be differentiated again."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import renamed
from .._core.computing import same
from .._core.dtypes import DType, cast
from .._core.inner_graphs import Gradients, InnerGraph
from .._core.multilinear import gradient_in
from .._core.patching import Function
from .._core.regions import with_history
from .._core.second_order import refuse, switched
from .._core.tensors import is_tensor
from .calls import Call, Rule, differentiable_call, parts_of, with_backward

_PADDLES_NAMES = {"dim": "axis", "keepdims": "keepdim"}


def _applied(function: Function, call: Call, operands: Sequence[Tensor], *first: Any) -> Any:
    options = {name: value for name, value in call.kwargs.items() if name not in ("name", "out")}
    return function(*first, *call.arguments(operands), **renamed(options, _PADDLES_NAMES))


def fitted(gradient: Tensor, shape: list[int], dtype: DType) -> Tensor:
    """For an operand that was broadcast or promoted."""
    gradient = gradient if gradient.dtype is dtype else cast(gradient, dtype)
    if gradient.shape == shape:
        return gradient
    extra = gradient.ndim - len(shape)
    return gradient.sum([axis for axis in range(gradient.ndim) if axis < extra or shape[axis - extra] == 1]).reshape(
        shape
    )


def linear(constant: int | None = None, only_first: bool = False) -> Rule:
    """The derivative of the gradient of a linear kernel is the kernel itself.

    `constant` is the position of a number that it writes into the result. With `only_first`, its other operands are
    constants.
    """

    def pushed(call: Call, operand: int, place: int, tangent: Tensor) -> Tensor:
        values = [kept.tensor() if index and only_first else kept.zeros() for index, kept in enumerate(call.kept)]
        values[operand] = tangent
        args = call.arguments(values)
        if constant is not None and constant < len(args) and not is_tensor(args[constant]):
            args[constant] = [0.0] * len(args[constant]) if isinstance(args[constant], list) else 0.0
        return parts_of(differentiable_call(call.kernel, rule, args, call.kwargs))[place]

    def gradients(call: Call, received: Gradients) -> Gradients:
        arrived = [(g, place) for g, place in zip(received, call.result_places, strict=True) if g is not None]
        return [
            with_history(plain, [(g, functools.partial(pushed, call, operand, place)) for g, place in arrived])
            for operand, plain in zip(call.tracked, call.plain_gradients(received), strict=True)
        ]

    rule = Rule(gradients, reads_operands=only_first)
    return rule


def _multilinear_gradients(call: Call, received: Gradients) -> Gradients:
    def operator(*operands: Tensor) -> Tensor:
        return parts_of(call.plain_result(operands))[0]

    operands, pairs = call.operands(), zip(call.tracked, call.plain_gradients(received), strict=True)
    return [gradient_in(i, operator, operands, received[0], plain) for i, plain in pairs]


MULTILINEAR = Rule(_multilinear_gradients)  # linear in each operand while the others stay


def formula(*pull_backs: Any) -> Rule:
    """For each tensor argument, a function of the result's gradient and the arguments that gives its gradient."""

    def gradients(call: Call, received: Gradients) -> Gradients:
        operands = call.operands()
        found = (_applied(pull_backs[call.places[i][0]], call, operands, received[0]) for i in call.tracked)
        return [fitted(g, call.kept[i].shape, call.kept[i].dtype) for g, i in zip(found, call.tracked, strict=True)]

    return Rule(gradients)


def elementwise(*slopes: Function) -> Rule:
    """For each tensor argument, a function of the arguments that gives the partial derivative."""

    def pull_back(slope: Function, gradient: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        factor = slope(*args, **kwargs)
        return gradient * (paddle.conj(factor) if is_tensor(factor) and factor.is_complex() else factor)

    return formula(*(functools.partial(pull_back, slope) for slope in slopes))


def piecewise_linear(spread: Function | None = None, stays_connected: bool = False) -> Rule:
    """For a kernel in which an element of the first operand reaches one element of the result, with a constant slope.

    Paddle's own gradient tells that slope. `spread` gets the gradient of a reduction, the rank of the operand and
    the other arguments, and gives the gradient that rank. With `stays_connected`, the gradient depends on the
    operand with a derivative of zero, where it would otherwise not depend on it at all.
    """

    def gradients(call: Call, received: Gradients) -> Gradients:
        gradient: Tensor = received[0]
        slopes = call.plain_gradients([paddle.ones_like(gradient), *[None] * (len(received) - 1)])[0]
        if spread is not None and gradient.ndim not in (0, slopes.ndim):
            gradient = _applied(lambda _, *args, **kwargs: spread(gradient, slopes.ndim, *args, **kwargs), call, [None])
        product = gradient * slopes
        product = paddle.where(same(slopes, 0), paddle.zeros_like(product), product)  # not NaN, for an infinite one
        product = connected(product, call.kept[0].tensor(slopes)) if stays_connected else product
        return [product, *[None] * (len(call.tracked) - 1)]  # a bound that is a tensor counts as a number

    return Rule(gradients, reads_operands=False)


def connected(value: Tensor, operand: Tensor) -> Tensor:
    """A value of the operand's shape, with a derivative of zero in it."""
    return with_history(value, [(value, lambda gradient: gradient), (operand, paddle.zeros_like)])


def equivalent(function: Function, reads_indices: bool = False) -> Rule:
    """`function` computes the kernel's results in differentiable operators. It may give only the first ones.

    With `reads_indices`, it first gets the kernel's results that have no gradient.
    """

    def gradients(call: Call, received: Gradients) -> Sequence[Tensor]:
        graph, operands = InnerGraph(), call.operands()
        if 0 in operands[0].shape:
            return call.plain_gradients(received)
        leaves = [graph.leaf(x) if index in call.tracked else x for index, x in enumerate(operands)]
        parts = parts_of(_applied(function, call, leaves, *[call.indices] * reads_indices))
        graph.results = [_as_root(parts[place]) if place < len(parts) else None for place in call.result_places]
        return _pulled_back(graph, [operands[index] for index in call.tracked], received)

    return Rule(gradients, reads_indices=reads_indices)


def _as_root(result: Tensor | None) -> Tensor | None:
    """Paddle starts neither from a leaf nor twice from one tensor."""
    return None if result is None or result.stop_gradient else result.clone()


def _pulled_back(graph: InnerGraph, sources: list[Tensor], received: Gradients) -> Sequence[Tensor]:
    """The gradients of the tensors for which the leaves of a graph stand. They are the results of a wider graph."""

    def filled(found: Gradients) -> list[Tensor]:
        return [
            paddle.zeros_like(x) if gradient is None else gradient for x, gradient in zip(sources, found, strict=True)
        ]

    if not paddle.is_grad_enabled():
        return filled(graph.gradients(received))
    wider = InnerGraph(graph)
    seeds = [g if g is None or g.stop_gradient else wider.leaf(g).clone() for g in received]
    with switched(True):
        found = filled(graph.gradients(seeds, builds_graph=True))
    wider.results = [*map(_as_root, found)]
    more = [*sources, *(g for g in received if g is not None and not g.stop_gradient)]
    return with_backward(found, more, functools.partial(_pulled_back, wider, more))


def missing(message: str) -> Rule:
    """The gradient is there, and differentiating that raises."""

    def gradients(call: Call, received: Gradients) -> Sequence[Tensor]:
        found = call.plain_gradients(received)
        operands = [call.kept[index].tensor(plain) for index, plain in zip(call.tracked, found, strict=True)]
        sources = [tensor for tensor in (*operands, *received) if tensor is not None and not tensor.stop_gradient]
        return with_backward(found, sources, lambda _: refuse(message))

    return Rule(gradients, reads_operands=False)


Choice = Callable[..., Rule | None]  # of a rule, from the arguments
