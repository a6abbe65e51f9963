"""Checking gradients against finite differences."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.tensors import is_tensor
from ._engine import grad

__all__ = ["GradcheckError", "gradcheck"]


class GradcheckError(RuntimeError):
    pass


def gradcheck(
    func: Callable[..., Any],
    inputs: Any,
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
    fast_mode: bool = False,  # lets torch check a projection; here every element is checked
) -> bool:
    inputs = tuple(inputs) if isinstance(inputs, tuple | list) else (inputs,)
    checked = [value for value in inputs if is_tensor(value) and not value.stop_gradient]
    if not checked:
        raise ValueError("gradcheck needs an input that requires grad")

    def outputs() -> Tensor:
        result = func(*inputs)
        parts = [part for part in (result if isinstance(result, tuple | list) else [result]) if is_tensor(part)]
        if any(tensor.is_complex() for tensor in (*parts, *checked)):
            raise NotImplementedError("gradcheck is converted only for real tensors")
        return paddle.concat([part.reshape([-1]).astype("float64") for part in parts if part.is_floating_point()])

    for number, tensor in enumerate(checked):
        numerical, flat = _differences(outputs, tensor, eps), outputs()
        rows = (grad(entry, tensor, retain_graph=True, materialize_grads=True)[0].reshape([-1]) for entry in flat)  # type: ignore[union-attr]
        analytical = paddle.zeros_like(numerical) if flat.stop_gradient else paddle.stack(list(rows))
        if not paddle.allclose(analytical.astype("float64"), numerical, rtol, atol):
            if raise_exception:
                raise GradcheckError(f"the Jacobian for input {number} is\n{analytical}\nbut should be\n{numerical}")
            return False
    return True


def _differences(outputs: Callable[[], Tensor], tensor: Tensor, eps: float) -> Tensor:
    """The tensor itself is moved, since the function may hold it, as a layer does its weight."""
    memory = tensor.detach()
    start, columns = memory.clone(), []
    try:
        for unit in paddle.eye(int(tensor.size), dtype=tensor.dtype):
            sides = []
            for step in (eps, -eps):
                paddle.assign(start + step * unit.reshape(start.shape), memory)
                sides.append(outputs().detach())
            columns.append((sides[0] - sides[1]) / (2 * eps))
    finally:
        paddle.assign(start, memory)
    return paddle.stack(columns, axis=1)
