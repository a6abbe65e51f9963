"""`torch.nn.init`. Every function writes into the memory of its tensor, so it also fills `p.data` and slices."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core import draws
from .._core.draws import Layout
from .._core.dtypes import DType, cast, widened
from .._core.lazy import lazy_namespace
from .._core.meta import is_meta
from .._core.random import drawing
from .._core.twister import Twister
from .._core.writing import write
from .._ops import sampling

_LINEAR = ("linear", "sigmoid", *(f"conv{kind}{rank}d" for kind in ("", "_transpose") for rank in (1, 2, 3)))
_GAINS = {**dict.fromkeys(_LINEAR, 1), "tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4}


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    if nonlinearity == "leaky_relu":
        slope = 0.01 if param is None else param
        if isinstance(slope, bool) or not isinstance(slope, int | float):
            raise ValueError(f"the negative slope must be a number, not {slope!r}")
        return math.sqrt(2 / (1 + slope**2))
    if nonlinearity not in _GAINS:
        raise ValueError(f"no gain is known for the nonlinearity {nonlinearity!r}")
    return _GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.ndim < 2:
        raise ValueError("a tensor with fewer than 2 dimensions has no fan in and fan out")
    outputs, inputs, *kernel = tensor.shape
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"the mode must be 'fan_in' or 'fan_out', not {mode!r}")
    return _calculate_fan_in_and_fan_out(tensor)[mode.lower() == "fan_out"]


def _fill(tensor: Tensor, values: Tensor) -> Tensor:
    write(tensor.detach(), values.detach(), casting=True)
    return tensor


def _scratch(tensor: Tensor) -> Tensor:
    """Contiguous floats of the tensor's shape, on its device."""
    is_double = tensor.dtype in (paddle.float64, paddle.complex128)
    return paddle.empty(tensor.shape, "float64" if is_double else "float32", device=tensor.place)


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Any = None) -> Tensor:
    sampling.uniform_(tensor.detach(), a, b, generator=generator)
    return tensor


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Any = None) -> Tensor:
    sampling.normal_(tensor.detach(), mean, std, generator=generator)
    return tensor


def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0, generator: Any = None
) -> Tensor:
    if is_meta(tensor):
        return tensor
    low, high = (math.erf((bound - mean) / (std * math.sqrt(2))) for bound in (a, b))
    with drawing(generator, tensor) as stream:
        if stream is not None:
            propose = _normal_proposal if (high - low) / 2 > 0.3 else _uniform_proposal
            values, is_refused = propose(stream, Layout.of(tensor), tensor.dtype, mean, std, a, b)
            while is_refused.any():
                others, is_refused_again = propose(stream, Layout.like(tensor), tensor.dtype, mean, std, a, b)
                values, is_refused = paddle.where(is_refused, others, values), is_refused & is_refused_again
            return _fill(tensor, values)
        # In single precision, a draw of exactly -1 is likely in a large model, and would land on the bound.
        uniform = draws.doubles(None, Layout.of(tensor)) * (high - low) + low
        return _fill(tensor, paddle.clip(paddle.erfinv(uniform) * (std * math.sqrt(2)) + mean, float(a), float(b)))


def _normal_proposal(
    stream: Twister, layout: Layout, dtype: DType, mean: float, std: float, a: float, b: float
) -> tuple[Tensor, Tensor]:
    values = widened(draws.normal(stream, layout, dtype, float(mean), float(std)))
    low, high = widened(cast(draws.as_tensor(np.array([a, b], np.float64)), dtype))
    return values, (values < low) | (values > high)


def _uniform_proposal(
    stream: Twister, layout: Layout, dtype: DType, mean: float, std: float, a: float, b: float
) -> tuple[Tensor, Tensor]:
    """For an interval into which few normal variates fall."""
    values = widened(draws.uniform(stream, layout, dtype, float(a), float(b)))
    nearest = (min(max(mean, a), b) - mean) / std
    log_density = (nearest**2 - ((values - mean) / std) ** 2) / 2
    return values, paddle.log(widened(draws.uniform(stream, layout, dtype))) > log_density


def constant_(tensor: Tensor, val: Any) -> Tensor:
    return _fill(tensor, cast(val, tensor.dtype).reshape([]).to(tensor.place))


def ones_(tensor: Tensor) -> Tensor:
    return _no_grad_fill_(tensor, 1)


def zeros_(tensor: Tensor) -> Tensor:
    return _no_grad_fill_(tensor, 0)


def eye_(tensor: Tensor) -> Tensor:
    if tensor.ndim != 2:
        raise ValueError(f"expected a matrix, not the shape {list(tensor.shape)}")
    return _fill(tensor, paddle.eye(*tensor.shape, device=tensor.place))


def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    if tensor.ndim not in (3, 4, 5):
        raise ValueError(f"expected the weight of a convolution, not the shape {list(tensor.shape)}")
    outputs, inputs, *kernel = tensor.shape
    if outputs % groups:
        raise ValueError(f"{outputs} output channels cannot form {groups} groups")
    values = _scratch(tensor).zero_()
    values[(..., *(size // 2 for size in kernel))] = paddle.eye(outputs // groups, inputs).tile([groups, 1])
    return _fill(tensor, values)


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / sum(_calculate_fan_in_and_fan_out(tensor)))


def xavier_uniform_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    bound = math.sqrt(3) * _xavier_std(tensor, gain)
    return _no_grad_uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Any = None) -> Tensor:
    return _no_grad_normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


def _kaiming_std(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    return (
        0.0 if 0 in tensor.shape else calculate_gain(nonlinearity, a) / math.sqrt(_calculate_correct_fan(tensor, mode))
    )


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator: Any = None
) -> Tensor:
    bound = math.sqrt(3) * _kaiming_std(tensor, a, mode, nonlinearity)
    return _no_grad_uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator: Any = None
) -> Tensor:
    return _no_grad_normal_(tensor, 0.0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


def orthogonal_(tensor: Tensor, gain: float = 1, generator: Any = None) -> Tensor:
    if tensor.ndim < 2:
        raise ValueError("only a tensor with 2 or more dimensions can be orthogonal")

    if 0 in tensor.shape or is_meta(tensor):
        return tensor
    shape = [tensor.shape[0], math.prod(tensor.shape[1:])]
    matrix = widened(sampling.randn(shape, dtype=tensor.dtype, device=tensor.place, generator=generator))
    is_wide = shape[0] < shape[1]
    q, r = paddle.linalg.qr(matrix.T if is_wide else matrix)
    q = q * paddle.sign(paddle.diagonal(r)) * gain  # the signs make the distribution uniform
    return _fill(tensor, (q.T if is_wide else q).reshape(tensor.shape))


def sparse_(tensor: Tensor, sparsity: float, std: float = 0.01, generator: Any = None) -> Tensor:
    if tensor.ndim != 2:
        raise ValueError(f"expected a matrix, not the shape {list(tensor.shape)}")

    (rows, columns), values = tensor.shape, widened(_no_grad_normal_(tensor, 0.0, std, generator).detach())
    zeros = math.ceil(sparsity * rows)
    with drawing(None, tensor) as stream:  # as on torch, `generator` does not choose the zeros
        if stream is None:
            is_zero = paddle.argsort(draws.uniform(None, Layout([rows, columns]), paddle.float32), axis=0) < zeros
        else:
            ranks = np.array([np.argsort(stream.permutation(rows)) for _ in range(columns)]).reshape(columns, rows)
            is_zero = draws.as_tensor(zeros > ranks.T)
    return _fill(tensor, values.masked_fill(is_zero, 0.0))


# The spellings of early versions, and the private ones, which stay when a program replaces a public one.
uniform = _no_grad_uniform_ = uniform_
normal = _no_grad_normal_ = normal_
constant = _no_grad_fill_ = constant_
_no_grad_trunc_normal_ = trunc_normal_
_no_grad_zero_ = zeros_
eye, dirac, orthogonal, sparse = eye_, dirac_, orthogonal_, sparse_
xavier_uniform, xavier_normal = xavier_uniform_, xavier_normal_
kaiming_uniform, kaiming_normal = kaiming_uniform_, kaiming_normal_

__getattr__ = lazy_namespace(__name__)
