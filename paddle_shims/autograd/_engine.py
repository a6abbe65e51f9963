"""Running a backward pass."""

from __future__ import annotations

import warnings
from typing import Any

import paddle
from paddle import Tensor

from .._core.gradients import as_tensors, gradients_of, run_backward, seeds_for
from .._core.standing_in import StandsFor

__all__ = ["Variable", "backward", "detect_anomaly", "grad", "set_detect_anomaly"]


def _starts(outputs: Any, gradients: Any) -> tuple[list[Tensor], list[Tensor | None]]:
    tensors = as_tensors(outputs)
    return tensors, [None] * len(tensors) if gradients is None else as_tensors(gradients)[: len(tensors)]


def backward(
    tensors: Any,
    grad_tensors: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    grad_variables: Any = None,
    inputs: Any = None,
) -> None:
    outputs, gradients = _starts(tensors, grad_tensors if grad_variables is None else grad_variables)
    run_backward(outputs, gradients, retain_graph, create_graph, inputs)


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,  # torch has long ignored it
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> tuple[Tensor | None, ...]:
    outputs, gradients = _starts(outputs, grad_outputs)
    inputs = as_tensors(inputs)
    if is_grads_batched:
        rows = [
            grad(outputs, inputs, row, True, create_graph, True, allow_unused, False, materialize_grads)
            for row in zip(*gradients, strict=True)
        ]
        return tuple(None if column[0] is None else paddle.stack(list(column)) for column in zip(*rows, strict=True))
    if any(tensor.stop_gradient for tensor in inputs):
        raise RuntimeError("one of the differentiated tensors does not require a gradient")
    distinct = {id(tensor): tensor for tensor in inputs}
    retain = bool(create_graph if retain_graph is None else retain_graph)
    seeds = seeds_for(outputs, gradients)
    computed = gradients_of(outputs, list(distinct.values()), seeds, retain, bool(create_graph))
    found = dict(zip(distinct, computed, strict=True))
    for key, gradient in found.items():
        if gradient is None and materialize_grads:
            found[key] = paddle.zeros_like(distinct[key]).requires_grad_(bool(create_graph))
        elif gradient is None and not allow_unused:
            raise RuntimeError("one of the differentiated tensors was not used in the graph; pass allow_unused=True")
        elif gradient is not None and not create_graph:
            found[key] = gradient.detach()
    return tuple(found[id(tensor)] for tensor in inputs)


class Variable(Tensor, metaclass=StandsFor, paddle_class=Tensor):
    """The tensor's memory as a new leaf, which is all that torch's `Variable` still does."""

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = False, volatile: bool = False) -> Any:
        variable = paddle.empty([0]) if data is None else data.detach()
        variable.stop_gradient = not requires_grad
        return variable


class set_detect_anomaly:
    """Warns that nothing is checked: Paddle's own check would also stop at a deliberate `-inf`, as in a mask."""

    def __init__(self, mode: bool, check_nan: bool = True) -> None:
        if mode and check_nan:
            warnings.warn("NaN gradients are not detected on Paddle; see paddle.amp.debugging", stacklevel=2)

    def __enter__(self) -> None:
        """There is no mode to set."""

    def __exit__(self, *exception: object) -> None:
        """There is no mode to restore."""


def detect_anomaly(check_nan: bool = True) -> set_detect_anomaly:
    return set_detect_anomaly(True, check_nan)
