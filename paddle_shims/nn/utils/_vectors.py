"""All parameters as one vector, and back."""

from __future__ import annotations

import math
from collections.abc import Iterable

import paddle
from paddle import Tensor

from ..._core.dtypes import promoted

__all__ = ["parameters_to_vector", "vector_to_parameters"]


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    return paddle.concat(promoted(*(parameter.reshape([-1]) for parameter in parameters)))


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """As on torch, the parameters then share the vector's memory."""
    if not isinstance(vec, Tensor):
        raise TypeError(f"vector_to_parameters needs a tensor, not a {type(vec).__name__}")
    start, memory = 0, vec.detach() if vec.is_contiguous() else vec.detach().clone().contiguous()
    for parameter in parameters:
        end = start + math.prod(parameter.shape)
        if end > memory.shape[0]:
            raise RuntimeError(f"a vector of {memory.shape[0]} elements is too short for these parameters")
        parameter.data = memory[start:end].reshape(parameter.shape)
        start = end
