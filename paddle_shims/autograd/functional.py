"""`torch.autograd.functional`. Every derivative is taken in reverse mode, row by row."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.lazy import lazy_namespace
from .._core.second_order import enable_second_derivatives, switched
from ._engine import grad

Tensors = tuple[Tensor, ...]
Function = Callable[..., Any]


def _as_tuple(value: Any) -> Tensors:
    return value if isinstance(value, tuple) else (value,)


def _like(model: Any, values: Any, create_graph: bool) -> Any:
    """`values` as a tuple or a single one, as `model` is."""
    kept = tuple(value if create_graph or isinstance(value, tuple) else value.detach() for value in values)
    return kept if isinstance(model, tuple) else kept[0]


def _variables(inputs: Any, create_graph: bool) -> Tensors:
    if create_graph:
        enable_second_derivatives()
    return tuple(
        tensor.clone() if create_graph and not tensor.stop_gradient else tensor.detach().requires_grad_()
        for tensor in _as_tuple(inputs)
    )


def pull_back(outputs: Tensors, inputs: Tensors, vectors: Any, create_graph: bool, strict: bool) -> Tensors:
    pairs = [(out, vector) for out, vector in zip(outputs, vectors, strict=True) if not out.stop_gradient]
    found: Any = [None] * len(inputs)
    if pairs:
        found = grad([out for out, _ in pairs], inputs, [v for _, v in pairs], True, create_graph, allow_unused=True)
    if strict and any(gradient is None for gradient in found):
        raise RuntimeError("an output does not depend on one of the inputs, which strict=True forbids")
    return tuple(paddle.zeros_like(tensor) if g is None else g for tensor, g in zip(inputs, found, strict=True))


def _vectors(v: Any, like: Tensors) -> Tensors:
    if v is None and any(tensor.size != 1 for tensor in like):
        raise RuntimeError("`v` can be left out only for a single element")
    return tuple(map(paddle.ones_like, like)) if v is None else _as_tuple(v)


def _gradient_of(func: Function, strict: bool, values: list[Tensor]) -> Function:
    """The gradient of a scalar function as a function. Its values are appended to `values`."""

    def gradient(*inputs: Tensor) -> Tensors:
        with switched(True):
            values.append(func(*inputs))
            return pull_back((values[-1],), inputs, _vectors(None, (values[-1],)), True, strict)

    return gradient


def vjp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    with paddle.enable_grad():
        variables = _variables(inputs, create_graph)
        result = func(*variables)
        outputs = _as_tuple(result)
        product = pull_back(outputs, variables, _vectors(v, outputs), create_graph, strict)
    return _like(result, outputs, create_graph), _like(inputs, product, create_graph)


def jvp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    with paddle.enable_grad(), switched(True):
        variables = _variables(inputs, create_graph)
        result = func(*variables)
        outputs = _as_tuple(result)
        # The vector-Jacobian product is linear in its vector, so differentiating it there transposes it.
        probes = tuple(paddle.zeros_like(output).requires_grad_() for output in outputs)
        transposed = pull_back(outputs, variables, probes, True, strict)
        product = pull_back(transposed, probes, _vectors(v, variables), create_graph, strict)
    return _like(result, outputs, create_graph), _like(result, product, create_graph)


def jacobian(
    func: Function,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,  # this and `strategy` choose how torch computes it, not what
    strategy: str = "reverse-mode",
) -> Any:
    with paddle.enable_grad():
        variables = _variables(inputs, create_graph)
        result = func(*variables)
        blocks = []
        for output in _as_tuple(result):
            units = paddle.eye(int(output.size), dtype=output.dtype)
            rows = [
                pull_back((output,), variables, (unit.reshape(output.shape),), create_graph, strict) for unit in units
            ]
            columns = zip(zip(*rows, strict=True), variables, strict=True)
            stacked = [paddle.stack(list(column)).reshape([*output.shape, *x.shape]) for column, x in columns]
            blocks.append(_like(inputs, stacked, create_graph))
    return _like(result, blocks, create_graph)


def hessian(
    func: Function,
    inputs: Any,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
    outer_jacobian_strategy: str = "reverse-mode",
) -> Any:
    blocks = jacobian(_gradient_of(func, strict, []), inputs, create_graph, strict)
    return blocks if isinstance(inputs, tuple) else blocks[0]


def vhp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    values: list[Tensor] = []
    _, product = vjp(_gradient_of(func, strict, values), inputs, v, create_graph, strict)
    return _like(None, values, create_graph), product


def hvp(func: Function, inputs: Any, v: Any = None, create_graph: bool = False, strict: bool = False) -> Any:
    return vhp(func, inputs, v, create_graph, strict)  # a Hessian is symmetric


__getattr__ = lazy_namespace(__name__)
