"""Layer, batch and instance norm, whose higher derivatives follow torch's.

The second derivative is exact. In the third and higher, torch takes the mean and the variance for constants.
"""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import paddle
from paddle import Tensor

from .._core.dtypes import cast, widened
from .._core.inner_graphs import Gradients
from .._core.saving import Kept
from .._core.second_order import switched
from .calls import Call, Rule, with_backward
from .rules import Choice, equivalent, fitted
from .smooth import affine, per_channel


class _Layout(NamedTuple):
    axes: list[int]  # over which the statistics are taken
    vector: list[int]  # the shape in which the weight and the bias meet the input
    epsilon: float
    roles: dict[int, str]  # of the arguments, by position


def _second(layout: _Layout, at: dict[str, Tensor], wanted: dict[str, Kept], names: list[str], received: Any) -> Any:
    """`received` belongs to the gradients of `names`. Gives the gradients of the tensors `wanted`."""
    tangents = {name: widened(value) for name, value in zip(names, received, strict=True) if value is not None}

    def mean(values: Tensor) -> Tensor:
        return values.mean(layout.axes, keepdim=True)

    def projected(values: Tensor) -> Tensor:
        """The derivative of the standardised input, which is symmetric, applied to values."""
        return scale * (values - mean(values) - unit * mean(values * unit))

    with switched(True):
        x, gradient = widened(at["x"]), widened(at["gradient"])
        centre = mean(x.detach())
        scale = paddle.rsqrt(mean((x.detach() - centre) ** 2) + layout.epsilon)
        unit, weight = (x - centre) * scale, widened(at["weight"]).reshape(layout.vector) if "weight" in at else 1
        terms: dict[str, list[Tensor]] = {"x": [], "weight": [], "gradient": []}
        if (v := tangents.get("x")) is not None:
            a, moved = gradient * weight, projected(v)
            along_v, along_a = mean(v * unit), mean(a * unit)
            overlap = mean(v * a) - mean(v) * mean(a) - along_v * along_a
            terms["x"].append(-scale * (scale * unit * overlap + moved * along_a + projected(a) * along_v))
            terms["weight"].append(gradient * moved)
            terms["gradient"].append(moved * weight)
        if (v := tangents.get("weight")) is not None:
            terms["x"].append(projected(gradient * v.reshape(layout.vector)))
            terms["gradient"].append(unit * v.reshape(layout.vector))
        if (v := tangents.get("bias")) is not None:
            terms["gradient"].append(v.reshape(layout.vector).expand(x.shape))
        totals = {name: sum(terms[name][1:], terms[name][0]) for name in wanted if terms[name]}
        if "weight" in totals:
            totals["weight"] = fitted(totals["weight"], layout.vector, x.dtype).reshape(wanted["weight"].shape)
        return [cast(totals[name], kept.dtype) if name in totals else kept.zeros() for name, kept in wanted.items()]


def _gradients(layout: _Layout, call: Call, received: Gradients) -> Gradients:
    roles = [layout.roles.get(position, "") for position, _ in call.places]
    at = {role: call.operand(index) for index, role in enumerate(roles) if role in ("x", "weight")}
    at["gradient"] = received[0]
    wanted = {name: Kept(tensor, with_elements=False) for name, tensor in at.items() if not tensor.stop_gradient}
    found = call.plain_gradients(received)
    if not wanted or 0 in at["x"].shape:
        return found
    second = functools.partial(_second, layout, at, wanted, [roles[index] for index in call.tracked])
    return list(with_backward(found, [at[name] for name in wanted], second))


def _rule(*layout: Any) -> Rule:
    return Rule(functools.partial(_gradients, _Layout(*layout)))


def _layer_norm(x: Tensor, weight: Any, bias: Any, epsilon: float, first: int) -> Rule:
    return _rule(list(range(first, x.ndim)), list(x.shape[first:]), epsilon, {0: "x", 1: "weight", 2: "bias"})


def _instance_norm(x: Tensor, weight: Any, bias: Any, epsilon: float) -> Rule:
    return _rule(list(range(2, x.ndim)), [x.shape[1], *[1] * (x.ndim - 2)], epsilon, {0: "x", 1: "weight", 2: "bias"})


def _by_running_statistics(x: Tensor, mean: Tensor, variance: Tensor, weight: Any, bias: Any, *options: Any) -> Tensor:
    epsilon, layout = options[2:4]
    unit = (widened(x) - per_channel(mean, x, layout)) * per_channel(paddle.rsqrt(variance + epsilon), x, layout)
    return cast(affine(unit, weight, bias, layout), x.dtype)


def _batch_norm(x: Tensor, mean: Tensor, variance: Tensor, weight: Any, bias: Any, *options: Any) -> Rule:
    is_test, _, epsilon, layout, uses_running, learns_statistics = options
    if uses_running or (is_test and not learns_statistics):
        return equivalent(_by_running_statistics)
    channels = 1 if layout.startswith("NC") else x.ndim - 1
    vector = [x.shape[channels], *[1] * (x.ndim - 1 - channels)]
    return _rule(
        [axis for axis in range(x.ndim) if axis != channels], vector, epsilon, {0: "x", 3: "weight", 4: "bias"}
    )


RULES: dict[str, Rule | Choice] = {
    "layer_norm": _layer_norm,
    "instance_norm": _instance_norm,
    "batch_norm": _batch_norm,
}
