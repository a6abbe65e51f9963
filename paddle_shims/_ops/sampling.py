"""Random tensors. They follow torch's distributions, with Paddle's stream of numbers."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method, with_out
from .._core.dtypes import COMPLEX, WIDER, DType, cast, category, default_dtype, result_type, widened
from .._core.factories import as_int, as_ints, factory, like, sizes_of
from .._core.patching import original
from .._core.random import drawing_from
from .._core.tensors import is_eager, is_tensor, is_tracked
from .._core.writing import write

__all__ = [
    "bernoulli",
    "bernoulli_",
    "binomial",
    "cauchy_",
    "exponential_",
    "geometric_",
    "log_normal_",
    "multinomial",
    "normal",
    "poisson",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "random_",
    "randperm",
]

_SIGNIFICANT_BITS = {paddle.bfloat16: 8, paddle.float16: 11, paddle.float32: 24, paddle.float64: 53}


def _floats(draw: Callable[..., Tensor], size: list[Any], dtype: DType) -> Tensor:
    dtype = dtype or default_dtype()
    if category(dtype) < 2:
        raise RuntimeError(f"this distribution needs a floating-point dtype, not {dtype}")
    if dtype in COMPLEX:
        part = paddle.float32 if dtype == paddle.complex64 else paddle.float64
        return paddle.complex(draw(size, part), draw(size, part))
    return cast(draw(size, WIDER.get(dtype, dtype)), dtype)


@factory
def rand(*sizes: Any, size: Any = None, dtype: DType) -> Tensor:
    if dtype in (paddle.float16, paddle.bfloat16):  # rounding a wider number could give 1
        steps = 2 ** _SIGNIFICANT_BITS[dtype]
        return cast(randint(steps, sizes_of(sizes, size), dtype=paddle.float32) / steps, dtype)
    return _floats(original(paddle.rand), sizes_of(sizes, size), dtype)


@factory
def randn(*sizes: Any, size: Any = None, dtype: DType) -> Tensor:
    result = _floats(original(paddle.randn), sizes_of(sizes, size), dtype)
    return result * math.sqrt(0.5) if result.dtype in COMPLEX else result


def _integers(low: int, high: int, size: list[Any]) -> Tensor:
    """Paddle's bounds are 32-bit, so a wider range is put together from pieces."""
    if is_tensor(low) or is_tensor(high):
        return cast(paddle.floor(rand(size, dtype=paddle.float64) * (high - low)), paddle.int64) + low
    if low >= high:
        raise RuntimeError(f"the lower bound {low} must be less than the upper bound {high}")
    draw = original(paddle.randint)
    if low >= -(2**31) and high < 2**31:
        return draw(low, high, size)
    bits = draw(0, 2**21, size)
    for _ in range(2):
        bits = bits * cast(2**21, paddle.int64) + draw(0, 2**21, size)
    return (bits % cast(high - low, paddle.int64) if high - low < 2**63 else bits) + cast(low, paddle.int64)


@factory
def randint(*args: Any, low: Any = 0, high: Any = None, size: Any = None, dtype: DType) -> Tensor:
    values = [*args, *(value for value in (high, size) if value is not None)]
    low, high, size = values if len(values) == 3 else (low, *values)
    return cast(_integers(as_int(low), as_int(high), as_ints(size)), dtype or paddle.int64)


def _randint(size: Any, *bounds: Any, **options: Any) -> Tensor:
    return randint(*bounds, size=size, **options)


rand_like, randn_like, randint_like = map(like, (rand, randn, _randint))


@factory
def randperm(n: Any, *, dtype: DType) -> Tensor:
    return cast(original(paddle.randperm)(as_int(n)), dtype or paddle.int64)


def _without_slope(sample: Tensor, *parameters: Any) -> Tensor:
    """As in torch, a sample is part of its parameters' graph, and sends them a gradient of zero."""
    sample = sample.detach()
    for parameter in filter(is_tracked, parameters):
        sample = paddle.where(paddle.full([], True, "bool"), sample, cast(parameter, sample.dtype))
    return sample


@factory
def _normal_of_size(mean: float, std: float, size: Any, *, dtype: DType) -> Tensor:
    return randn(size, dtype=dtype) * std + mean


def normal(mean: Any = 0.0, std: Any = 1.0, size: Any = None, *, generator: Any = None, **options: Any) -> Tensor:
    if (is_eager(std) or not is_tensor(std)) and bool((std < 0).any() if is_tensor(std) else std < 0):
        raise RuntimeError("normal needs a standard deviation of at least 0")
    if size is not None:
        return _normal_of_size(mean, std, size, generator=generator, **options)
    return _normal_around(mean, std, generator, **options)


@with_out
def _normal_around(mean: Any, std: Any, generator: Any) -> Tensor:
    model = (mean + std).detach()
    noise = randn_like(model, dtype=result_type(mean, std), generator=generator)
    return _without_slope(noise * std + mean, mean, std)


def _trials(model: Tensor, p: Any, generator: Any) -> Tensor:
    if (is_eager(p) or not is_tensor(p)) and not bool(cast((p >= 0) & (p <= 1), paddle.bool).all()):
        raise RuntimeError("a probability must lie between 0 and 1")
    dtype = paddle.float64 if model.dtype == paddle.float64 else paddle.float32
    return cast(rand_like(model, dtype=dtype, generator=generator) < cast(p, dtype), model.dtype)


@with_out
def bernoulli(input: Tensor, p: float | None = None, *, generator: Any = None) -> Tensor:
    return _without_slope(_trials(input, input if p is None else p, generator), input)


@or_own_method
@with_out
def multinomial(input: Tensor, num_samples: int, replacement: bool = False, *, generator: Any = None) -> Tensor:
    weights, count = widened(input.detach()), as_int(num_samples)
    with drawing_from(generator):
        if replacement or count == 1:
            return original(paddle.multinomial)(weights, count, bool(replacement))
        if count > input.shape[-1] or (is_eager(weights) and not bool((weights >= 0).all() & weights.sum(-1).all())):
            raise RuntimeError("multinomial needs enough categories, and weights of at least 0 with a positive sum")
        # The first arrivals of a race. Unlike Paddle's kernel, it goes on to categories of weight 0 as torch does.
        return paddle.topk(weights / _waiting_times(weights, None), count)[1]


@with_out
def poisson(input: Tensor, generator: Any = None) -> Tensor:
    with drawing_from(generator):
        return _without_slope(cast(paddle.poisson(widened(input.detach())), input.dtype), input)


def binomial(count: Tensor, prob: Tensor, generator: Any = None) -> Tensor:
    with drawing_from(generator):
        return cast(paddle.binomial(count.detach(), prob.detach()), count.dtype)


def _open_unit(model: Tensor, generator: Any) -> Tensor:
    """Uniform in (0, 1], in double precision for the sake of the tails."""
    return 1 - rand_like(model, dtype=paddle.float64, generator=generator)


def _waiting_times(model: Tensor, generator: Any) -> Tensor:
    return cast(-paddle.log(_open_unit(model, generator)), model.dtype)


def _require_positive(name: str, value: float) -> None:
    if not value > 0:
        raise RuntimeError(f"`{name}` must be positive, not {value}")


def uniform_(self: Tensor, low: Any = 0, to: Any = 1, *, generator: Any = None, **keywords: Any) -> Tensor:
    low, to = float(keywords.pop("from", low)), float(to)
    if keywords or low > to:
        raise RuntimeError(f"uniform_ needs two bounds in rising order, not {low}, {to} and {keywords}")
    return write(self, rand_like(self, generator=generator) * (to - low) + low)


def normal_(self: Tensor, mean: Any = 0, std: Any = 1, *, generator: Any = None) -> Tensor:
    return write(self, normal(float(mean), float(std), self.shape, dtype=self.dtype, generator=generator))


@or_own_method
def bernoulli_(self: Tensor, p: Any = 0.5, *, generator: Any = None) -> Tensor:
    return write(self, _without_slope(_trials(self, p, generator), p))


@or_own_method
def exponential_(self: Tensor, lambd: float = 1, *, generator: Any = None) -> Tensor:
    _require_positive("lambd", lambd)
    return write(self, -paddle.log(_open_unit(self, generator)) / lambd)


@or_own_method
def cauchy_(self: Tensor, median: float = 0, sigma: float = 1, *, generator: Any = None) -> Tensor:
    _require_positive("sigma", sigma)
    return write(self, paddle.tan((_open_unit(self, generator) - 0.5) * math.pi) * sigma + median)


@or_own_method
def log_normal_(self: Tensor, mean: float = 1, std: float = 2, *, generator: Any = None) -> Tensor:
    _require_positive("std", std)
    return write(self, paddle.exp(randn_like(self, dtype=paddle.float64, generator=generator) * std + mean))


@or_own_method
def geometric_(self: Tensor, p: float, *, generator: Any = None) -> Tensor:
    if not 0 < p < 1:
        raise RuntimeError(f"`p` must lie strictly between 0 and 1, not {p}")
    return write(self, paddle.floor(paddle.log(_open_unit(self, generator)) / math.log1p(-p)) + 1, casting=True)


@or_own_method
def random_(self: Tensor, *bounds: Any, to: int | None = None, generator: Any = None, **keywords: int) -> Tensor:
    values = [*([keywords.pop("from")] if "from" in keywords else []), *bounds, *([] if to is None else [to])]
    if keywords:
        raise TypeError(f"random_ takes no argument {next(iter(keywords))!r}")
    low, high = ([0, None], [0, *values], values)[len(values)]
    if high is None and self.dtype in _SIGNIFICANT_BITS:
        high = 2 ** _SIGNIFICANT_BITS[self.dtype] + 1
    elif high is None:
        high = 2 if self.dtype == paddle.bool else paddle.iinfo(self.dtype).max + 1
    return write(self, randint_like(self, low, high, generator=generator))
