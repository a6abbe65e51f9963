"""The functions, shapes and noise that the distributions share."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.computing import choose
from .._core.dtypes import cast, category, default_dtype, floating, widened
from .._core.ordinary import is_ordinary, range_of
from .._core.tensors import is_eager, is_tensor
from .._ops import sampling
from .._ops.binary import clamp, logaddexp
from .._ops.unary import digamma, exp, lgamma, log

Shape = Iterable[int]
EULER = float(np.euler_gamma)
_WIDEST_EXACT_RANGE, _MOST_FOR_KERNEL = 60, 256  # of the logits and the classes for which Paddle's softmax is exact
_FEW_CLASSES = 16  # whose sum does not drift
LOG_TWO_PI = math.log(2 * math.pi)


def size(*shapes: Shape) -> Any:
    """The shapes joined, as the type of a tensor's shape."""
    return paddle.Size([int(length) for shape in shapes for length in shape])


def broadcast_shapes(*shapes: Shape) -> list[int]:
    lists = [list(shape) for shape in shapes]
    if all(shape == lists[0] for shape in lists):
        return lists[0]
    try:
        return list(np.broadcast_shapes(*map(tuple, lists)))
    except ValueError:
        raise RuntimeError(f"the shapes {lists} do not broadcast") from None


def expanded(tensor: Tensor, *shapes: Shape) -> Tensor:
    """The same object if it has the shape already, so that a parameter's updates are seen."""
    shape = [int(length) for part in shapes for length in part]
    return tensor if list(tensor.shape) == shape else tensor.expand(shape)


def like(model: Tensor, value: Any) -> Tensor:
    """A number, or an integer tensor, in the floating dtype of `model`."""
    return value if is_tensor(value) and category(value.dtype) > 1 else cast(value, floating(model).dtype)


def filled(model: Tensor, value: float) -> Tensor:
    return paddle.full_like(floating(model), value).detach()


def holds(condition: Tensor) -> bool:
    """Whether a condition is true throughout. That of a static graph cannot be read, and passes."""
    return not is_eager(condition) or bool(condition.all())


def sum_rightmost(value: Any, dim: int) -> Any:
    return value.sum(list(range(-dim, 0))) if dim else value


def softplus(x: Tensor) -> Tensor:
    """Paddle's own is 0 long before the function is."""
    return logaddexp(x, 0.0)


def softmax(x: Tensor) -> Tensor:
    """Along the last axis. Neither Paddle's own nor its `exp` reaches 0, which a masked class must."""
    lowest, highest = range_of(x)
    if highest - lowest < _WIDEST_EXACT_RANGE and x.shape[-1] <= _MOST_FOR_KERNEL:
        return paddle.nn.functional.softmax(x, -1)
    shifted = x - x.detach().max(-1, keepdim=True)
    powers = choose(shifted < math.log(paddle.finfo(widened(x).dtype).tiny), 0, exp(shifted))
    return powers / row_sums(powers, keepdim=True)


def row_sums(x: Tensor, keepdim: bool = False) -> Tensor:
    """In float64, since Paddle's float32 sum drifts over as many classes as a vocabulary has."""
    if x.dtype is paddle.float32 and 0 < x.shape[-1] <= _FEW_CLASSES:
        return x.sum(-1, keepdim=keepdim)
    return cast(cast(x, paddle.float64).sum(-1, keepdim=keepdim), floating(x).dtype)


def inside_unit(x: Tensor) -> Tensor:
    """Moved off 0 and 1, so that both logarithms are finite."""
    limits = paddle.finfo(x.dtype)
    return clamp(x, limits.tiny, 1 - limits.eps)


def above_zero(x: Tensor) -> Tensor:
    """Moved off 0, with the gradient left as it is."""
    return x + choose(x.detach() > 0, 0, filled(x, paddle.finfo(x.dtype).tiny))


def log_beta(a: Tensor, b: Tensor) -> Tensor:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def multivariate_digamma(x: Tensor, order: int) -> Tensor:
    return digamma(x.unsqueeze(-1) - paddle.arange(order).astype(x.dtype) / 2).sum(-1)


def one_hot(indices: Tensor, count: int, dtype: Any) -> Tensor:
    return cast(indices.unsqueeze(-1) == paddle.arange(count), dtype)


def identity(model: Tensor, count: int | None = None) -> Tensor:
    return paddle.eye(model.shape[-1] if count is None else count, dtype=model.dtype)


def diagonal(matrix: Tensor) -> Tensor:
    return matrix.diagonal(0, -2, -1)


def diagonal_matrix(vector: Tensor) -> Tensor:
    """Paddle's `diag_embed` has no gradient."""
    return choose(identity(vector) > 0, vector.unsqueeze(-1), 0)


def transposed(matrix: Tensor) -> Tensor:
    return matrix.transpose([*range(matrix.ndim - 2), matrix.ndim - 1, matrix.ndim - 2])


def padded(x: Tensor, before: float | None = None, after: float | None = None) -> Tensor:
    """With one more number at the start or the end of the last axis."""
    ends = [[] if end is None else [paddle.full([*x.shape[:-1], 1], end, x.dtype)] for end in (before, after)]
    return paddle.concat([*ends[0], x, *ends[1]], -1)


def _noise(draw: Callable[..., Tensor], shape: Shape, model: Tensor) -> Tensor:
    return draw(list(shape), dtype=floating(model).dtype, device=model.place if is_eager(model) else None)


def uniform_noise(shape: Shape, model: Tensor) -> Tensor:
    """In [0, 1), with the dtype and device of `model`."""
    return _noise(sampling.rand, shape, model)


def open_noise(shape: Shape, model: Tensor) -> Tensor:
    """In (0, 1)."""
    noise = uniform_noise(shape, model)
    return clamp(noise, paddle.finfo(noise.dtype).eps / 4)


def normal_noise(shape: Shape, model: Tensor) -> Tensor:
    if shape and is_ordinary(model) and default_dtype() is paddle.float32:
        return sampling.randn(list(shape))
    return _noise(sampling.randn, shape, model)


def double_noise(shape: Shape, model: Tensor) -> Tensor:
    """In [0, 1), in double precision for the sake of the tails."""
    return sampling.rand(list(shape), dtype=paddle.float64, device=model.place if is_eager(model) else None)


def gumbel_noise(shape: Shape, model: Tensor) -> Tensor:
    return -log(-log(open_noise(shape, model)))
