"""Random tensors."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core import draws, meta, rejection
from .._core.adapting import or_own_method, with_out
from .._core.devices import is_on_card
from .._core.draws import SIGNIFICANT_BITS, Layout
from .._core.dtypes import DType, cast, category, default_dtype, result_type, widened
from .._core.factories import as_int, as_ints, factory, is_host, sizes_of
from .._core.host_arrays import elements_of, host_tensor
from .._core.ordinary import is_ordinary, is_single, range_of
from .._core.patching import Function, original
from .._core.placing import is_making_meta
from .._core.random import drawing, usual_stream
from .._core.tensors import is_eager, is_tensor, is_tracked, sizes_in
from .._core.twister import Array, Twister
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
    "normal_",
    "poisson",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "random_",
    "randperm",
    "uniform_",
]


def _layout(sizes: tuple[Any, ...], size: Any) -> Layout:
    return size if isinstance(size, Layout) else Layout(sizes_of(sizes, size))


def _usually(draw: Callable[[Twister, int], Array]) -> Callable[[Function], Function]:
    """In front of a factory: the same numbers by a shorter way, for a call with nothing but sizes in float32."""

    def decorate(general: Function) -> Function:
        @functools.wraps(general)
        def call(*sizes: Any, **options: Any) -> Tensor:
            is_usual = not options or (len(options) == 1 and is_host(options.get("device", False)))
            if is_usual and (shape := sizes_in(sizes)) and min(shape) > 0 and (stream := usual_stream()):
                return _drawn(draw, stream, shape) if default_dtype() is paddle.float32 else general(*sizes, **options)
            return general(*sizes, **options)

        return call

    return decorate


def _drawn(draw: Callable[[Twister, int], Array], stream: Twister, shape: list[int]) -> Tensor:
    with stream:
        return host_tensor(draw(stream, math.prod(shape)).reshape(shape))


def _uniform(stream: Twister, count: int) -> Array:
    return stream.units(count, False)


def _normal(stream: Twister, count: int) -> Array:
    return stream.normal(count, False, 0, 1)


@_usually(_uniform)
@factory
def rand(*sizes: Any, size: Any = None, dtype: DType) -> Tensor:
    if is_making_meta():
        return meta.empty(_layout(sizes, size).shape, dtype or default_dtype())
    with drawing(None) as stream:
        return draws.uniform(stream, _layout(sizes, size), dtype or default_dtype())


@_usually(_normal)
@factory
def randn(*sizes: Any, size: Any = None, dtype: DType) -> Tensor:
    if is_making_meta():
        return meta.empty(_layout(sizes, size).shape, dtype or default_dtype())
    with drawing(None) as stream:
        return draws.normal(stream, _layout(sizes, size), dtype or default_dtype())


@factory
def randint(*args: Any, low: Any = 0, high: Any = None, size: Any = None, dtype: DType) -> Tensor:
    values = [*args, *(value for value in (high, size) if value is not None)]
    low, high, size = values if len(values) == 3 else (low, *values)
    low, high, layout = as_int(low), as_int(high), _layout((), size)
    with drawing(None) as stream:
        if is_tensor(low) or is_tensor(high):  # of a static graph
            drawn = cast(paddle.floor(draws.doubles(stream, layout) * (high - low)), paddle.int64) + low
        else:
            drawn = draws.integers(stream, layout, low, high)
    return cast(drawn, dtype or paddle.int64)


def _like(function: Function, draw: Callable[[Twister, int], Array] | None = None) -> Function:
    def call(input: Tensor, *args: Any, dtype: Any = None, device: Any = None, **options: Any) -> Tensor:
        is_usual = device is dtype is None and not args and not options and is_single(input) and input.is_contiguous()
        if is_usual and draw and (stream := usual_stream()):
            return _drawn(draw, stream, input.shape)
        device = input.place if device is None and is_eager(input) else device
        layout, form = Layout.like(input), str(options.get("memory_format"))
        if "contiguous" in form:
            layout = Layout(layout.shape)
        elif "channels_last" in form:
            layout = Layout(layout.shape, [0, *range(2, input.ndim), 1], False)
        return function(*args, size=layout, dtype=input.dtype if dtype is None else dtype, device=device, **options)

    call.__name__ = call.__qualname__ = f"{function.__name__}_like"
    return call


rand_like, randn_like, randint_like = _like(rand, _uniform), _like(randn, _normal), _like(randint)


@factory
def randperm(n: Any, *, dtype: DType) -> Tensor:
    with drawing(None) as stream:
        count = as_int(n)
        order = stream and draws.as_tensor(stream.permutation(Layout([count]).size))
        return cast(original(paddle.randperm)(count) if order is None else order, dtype or paddle.int64)


def _without_slope(sample: Tensor, *parameters: Any) -> Tensor:
    """As in torch, a sample is part of its parameters' graph, and sends them a gradient of zero."""
    sample = sample if sample.stop_gradient else sample.detach()
    for parameter in filter(is_tracked, parameters):
        sample = paddle.where(paddle.ones_like(sample, "bool"), sample, cast(parameter, sample.dtype))
    return sample


def _is_readable(value: Any) -> bool:
    """A check of the elements of an accelerator's tensor would wait for it."""
    return not is_tensor(value) or (is_eager(value) and not is_on_card(value))


@factory
def _normal_of_size(mean: float, std: float, size: Any, *, dtype: DType) -> Tensor:
    with drawing(None) as stream:
        return draws.normal(stream, Layout(as_ints(size)), dtype or default_dtype(), float(mean), float(std))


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


def _trials(model: Tensor, layout: Layout, p: Any, generator: Any) -> Tensor:
    lowest, highest = range_of(p)
    if (
        not 0 <= lowest <= highest <= 1
        and _is_readable(p)
        and not bool(((p >= 0) & (p <= 1)).all() if is_tensor(p) else 0 <= p <= 1)
    ):
        raise RuntimeError("a probability must lie between 0 and 1")
    with drawing(generator, model) as stream:
        if not is_tensor(p):
            return draws.trials(stream, layout, model.dtype, float(p))
        if stream is not None and lowest <= highest and layout.axes is None and p.shape == list(layout.shape):
            return cast(host_tensor(stream.units(layout.size, False).reshape(p.shape) < elements_of(p)), model.dtype)
        dtype = paddle.float64 if p.dtype == paddle.float64 else paddle.float32
        return cast(draws.uniform(stream, layout, dtype) < cast(p, dtype), model.dtype)


@with_out
def bernoulli(input: Tensor, p: float | None = None, *, generator: Any = None) -> Tensor:
    layout = Layout(Layout.of(input).shape)
    return _without_slope(_trials(input, layout, input if p is None else p, generator), input)


@or_own_method
@with_out
def multinomial(input: Tensor, num_samples: int, replacement: bool = False, *, generator: Any = None) -> Tensor:
    if type(num_samples) is int and is_ordinary(input) and 0 < len(shape := input.shape) < 3 and input.is_contiguous():
        with drawing(generator, input) as stream:
            if stream is not None and num_samples > 0 and (replacement or num_samples <= shape[-1]):
                return host_tensor(stream.categories(elements_of(input), num_samples, replacement))  # type: ignore[arg-type]
    weights, count = widened(input.detach()), as_int(num_samples)
    if input.ndim not in (1, 2) or category(input.dtype) != 2:
        raise RuntimeError(f"multinomial needs a vector or a matrix of floats, not {input.dtype} of {input.shape}")
    if not is_tensor(count) and (count < 1 or (not replacement and 0 <= input.shape[-1] < count)):
        raise RuntimeError(f"multinomial cannot draw {count} of {input.shape[-1]} categories")
    with drawing(generator, input) as stream:
        if stream is not None:
            chances = weights.numpy()
            return draws.as_tensor(stream.categories(chances, count, replacement, Layout.like(input).arranged))
        if replacement or count == 1:
            return original(paddle.multinomial)(weights, count, bool(replacement))
        # The first arrivals of a race. Unlike Paddle's kernel, it goes on to categories of weight 0 as torch does.
        return paddle.topk(weights / cast(_waiting_times(None, Layout.of(weights)), weights.dtype), count)[1]


def variates(stream: Twister, sampler: Callable[..., float], *parameters: Tensor) -> Tensor:
    """Doubles from a sampler of `rejection`, for parameters that broadcast."""
    arrays = np.broadcast_arrays(*(widened(parameter.detach()).numpy() for parameter in parameters))
    return draws.as_tensor(rejection.variates(stream, sampler, *arrays))


@with_out
def poisson(input: Tensor, generator: Any = None) -> Tensor:
    with drawing(generator, input) as stream:
        counts = variates(stream, rejection.poisson, input) if stream else paddle.poisson(widened(input.detach()))
    return _without_slope(cast(counts, input.dtype), input)


def binomial(count: Tensor, prob: Tensor, generator: Any = None) -> Tensor:
    with drawing(generator, count) as stream:
        draw = functools.partial(variates, stream, rejection.binomial) if stream else paddle.binomial
        return cast(draw(count.detach(), prob.detach()), count.dtype)


def _waiting_times(stream: Twister | None, layout: Layout) -> Tensor:
    return -paddle.log1p(-draws.doubles(stream, layout))


def _require_positive(name: str, value: float) -> None:
    if not value > 0:
        raise RuntimeError(f"`{name}` must be positive, not {value}")


def _fill(
    tensor: Tensor, generator: Any, draw: Callable[[Twister | None, Layout], Tensor], casting: bool = False
) -> Tensor:
    if meta.is_meta(tensor):
        return tensor
    with drawing(generator, tensor) as stream:
        return write(tensor, draw(stream, Layout.of(tensor)), casting=casting, is_new=True)


@or_own_method
def uniform_(self: Tensor, low: Any = 0, to: Any = 1, *, generator: Any = None, **keywords: Any) -> Tensor:
    low, to = float(keywords.pop("from", low)), float(to)
    if keywords:
        raise TypeError(f"uniform_ takes no argument {next(iter(keywords))!r}")
    return _fill(self, generator, lambda stream, layout: draws.uniform(stream, layout, self.dtype, low, to))


@or_own_method
def normal_(self: Tensor, mean: Any = 0, std: Any = 1, *, generator: Any = None) -> Tensor:
    return _fill(
        self, generator, lambda stream, layout: draws.normal(stream, layout, self.dtype, float(mean), float(std))
    )


@or_own_method
def bernoulli_(self: Tensor, p: Any = 0.5, *, generator: Any = None) -> Tensor:
    return write(self, _without_slope(_trials(self, Layout.of(self), p, generator), p))


@or_own_method
def exponential_(self: Tensor, lambd: float = 1, *, generator: Any = None) -> Tensor:
    _require_positive("lambd", lambd)
    return _fill(self, generator, lambda stream, layout: _waiting_times(stream, layout) / lambd)


@or_own_method
def cauchy_(self: Tensor, median: float = 0, sigma: float = 1, *, generator: Any = None) -> Tensor:
    _require_positive("sigma", sigma)
    return _fill(
        self,
        generator,
        lambda stream, layout: paddle.tan((draws.doubles(stream, layout) - 0.5) * math.pi) * sigma + median,
    )


@or_own_method
def log_normal_(self: Tensor, mean: float = 1, std: float = 2, *, generator: Any = None) -> Tensor:
    _require_positive("std", std)

    def draw(stream: Twister | None, layout: Layout) -> Tensor:
        one_by_one = layout._replace(is_contiguous=False)
        return paddle.exp(draws.normal(stream, one_by_one, paddle.float64, float(mean), float(std)))

    return _fill(self, generator, draw)


@or_own_method
def geometric_(self: Tensor, p: float, *, generator: Any = None) -> Tensor:
    if not 0 < p < 1:
        raise RuntimeError(f"`p` must lie strictly between 0 and 1, not {p}")

    def draw(stream: Twister | None, layout: Layout) -> Tensor:
        return paddle.ceil(paddle.log(paddle.clip(draws.doubles(stream, layout), 2.0**-54)) / math.log1p(-p))

    return _fill(self, generator, draw, casting=True)


@or_own_method
def random_(self: Tensor, *bounds: Any, to: int | None = None, generator: Any = None, **keywords: int) -> Tensor:
    values = [*([keywords.pop("from")] if "from" in keywords else []), *bounds, *([] if to is None else [to])]
    if keywords:
        raise TypeError(f"random_ takes no argument {next(iter(keywords))!r}")
    low, high = ([0, None], [0, *values], values)[len(values)]
    if high is None and self.dtype in SIGNIFICANT_BITS:
        high = 2 ** SIGNIFICANT_BITS[self.dtype] + 1
    elif high is None:
        high = 2 if self.dtype == paddle.bool else paddle.iinfo(self.dtype).max + 1
    is_long = None if values else self.element_size() == 8
    low, high = (0, 2**64) if (low, high) == (-(2**63), 2**63) else (as_int(low), as_int(high))  # the bits as they are
    return _fill(
        self, generator, lambda stream, layout: draws.integers(stream, layout, low, high, is_long), casting=True
    )
