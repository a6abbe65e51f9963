"""Paddle's random operators, replaced by the shared streams. Plain Paddle and the shims both end in these."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import paddle
from paddle import Tensor, _C_ops

from . import places, seeding, streams
from .paddle_values import array_of, overwrite
from .patches import when_imported, wrap

Operator = Callable[..., Any]
_generator = paddle.base.core.default_cpu_generator()
_batch_sizes: list[np.ndarray] = []  # of the packed sequence that a recurrent layer is working on


def install() -> None:
    _generator.manual_seed(0)
    for name, draw in _DRAWS.items():
        wrap(_C_ops, name, functools.partial(_redraw, draw))
    wrap(_C_ops, "dropout", _dropout)
    wrap(_C_ops, "dropout_", functools.partial(_dropout, multiply=paddle.multiply_))
    wrap(paddle.io.RandomSampler, "__iter__", _plain_sample_order)
    when_imported("paddle_shims._core.random", _share_generators)
    when_imported("paddle_shims._ops.sampling", lambda module: wrap(module, "_integers", _wide_integers))
    when_imported("paddle_shims.nn._recurrent", lambda module: wrap(module.RNNBase, "_forward_packed", _run_packed))
    when_imported("paddle_shims.distributions._gamma_sampling", lambda module: wrap(module, "_draw_logs", _gamma_logs))
    when_imported("paddle_shims.utils.data._samplers", _share_sampler)


def _redraw(draw: Callable[..., Any], own: Operator, *args: Any, **kwargs: Any) -> Tensor:
    """Paddle's operator checks the arguments and makes the tensor; only the numbers change."""
    result = own(*args, **kwargs)
    if paddle.in_dynamic_mode():
        overwrite(result, np.asarray(draw(tuple(result.shape), *args)))
    return result


def _uniform(shape: streams.Shape, _size: Any, _dtype: Any, low: Any, high: Any, *_: Any) -> np.ndarray:
    values = streams.uniform(_generator, shape, float(low), float(high))
    # Paddle's dropout of whole channels keeps the high draws, and torch's the low ones.
    caller = next(frame for frame in places.callers() if frame.f_code.co_name not in ("uniform", "wrapper"))
    return 1 - values if caller.f_globals.get("__name__") == "paddle.nn.functional.common" else values


def _normal(shape: streams.Shape, _model: Any, mean: Any, std: Any, *_: Any) -> np.ndarray:
    return streams.normal(_generator, shape, float(mean), float(std))


def _of_parameters(draw: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda _, *tensors: draw(_generator, *(array_of(tensor).astype(np.float64) for tensor in tensors))


_DRAWS: dict[str, Callable[..., Any]] = {
    "uniform": _uniform,
    "uniform_inplace_": lambda shape, _, low, high, *rest: streams.uniform(_generator, shape, float(low), float(high)),
    "gaussian": _normal,
    "gaussian_inplace_": _normal,
    "randint": lambda shape, low, high, *_: streams.integers(_generator, shape, int(low), int(high)),
    "random_": lambda shape, _, low, high: streams.integers(_generator, shape, int(low), int(high)),
    "randperm": lambda shape, *_: streams.permutation(_generator, shape[0]),
    "bernoulli": lambda shape, p: streams.trials(_generator, shape, array_of(p)),
    "exponential_": lambda shape, _, rate: streams.waiting_times(_generator, shape, rate),
    "multinomial": lambda shape, weights, _, replacement: streams.choices(
        _generator, array_of(weights).astype(np.float64), shape[-1], replacement
    ),
    "poisson": _of_parameters(streams.poisson),
    "binomial": _of_parameters(streams.binomial),
    "standard_gamma": _of_parameters(streams.gamma),
    "dirichlet": _of_parameters(streams.dirichlet),
}


def _dropout(
    own: Operator,
    x: Tensor,
    seed: Any,
    p: Any,
    is_test: bool,
    mode: str,
    *rest: Any,
    multiply: Operator = paddle.multiply,
) -> Tensor:
    if is_test or not paddle.in_dynamic_mode() or not 0 < float(p) < 1 or 0 in x.shape:
        return own(x, seed, p, is_test, mode, *rest)
    scale = 1 / (1 - float(p)) if mode == "upscale_in_train" else 1.0
    factors = paddle.empty(x.shape, x.dtype, device=x.place)
    overwrite(factors, _kept(x.shape, 1 - float(p)) * scale)
    return multiply(x, factors)


def _kept(shape: streams.Shape, probability: float) -> np.ndarray:
    if not _batch_sizes:
        return streams.trials(_generator, shape, probability)
    # The shims pad a packed sequence, while torch draws for its real steps only.
    is_real, kept = np.arange(shape[1]) < _batch_sizes[-1][:, None], np.zeros(shape, bool)
    kept[is_real] = streams.trials(_generator, [int(is_real.sum()), shape[2]], probability)
    return kept


def _run_packed(own: Operator, layer: Any, packed: Any, *args: Any) -> Any:
    _batch_sizes.append(array_of(packed.batch_sizes))
    try:
        return own(layer, packed, *args)
    finally:
        _batch_sizes.pop()


def _wide_integers(own: Operator, low: Any, high: Any, size: Any) -> Tensor:
    """The shims put a range beyond 32 bits together from several draws."""
    if isinstance(low, int) and isinstance(high, int) and low < high and paddle.in_dynamic_mode():
        return paddle.to_tensor(streams.integers(_generator, size, low, high))
    return own(low, high, size)


def _gamma_logs(_own: Operator, concentration: Tensor) -> Tensor:
    """The shims take two draws, to reach values that underflow."""
    return paddle.to_tensor(np.log(streams.gamma(_generator, array_of(concentration))), place=concentration.place)


def _share_generators(module: Any) -> None:
    def initial_seed(self: Any) -> int:
        with module.drawing_from(self):
            return streams.seed_of(_generator)

    module.Generator.initial_seed = initial_seed
    module.Generator.seed = lambda self: self.manual_seed(seeding.fresh_seed()).initial_seed()


def _plain_sample_order(own: Operator, sampler: Any) -> Iterator[int]:
    return own(sampler) if sampler.generator else streams.sample_order(sampler, _generator)


class _Drawing:
    """A generator of the shims, as the streams need it."""

    def __init__(self, generator: Any, drawing_from: Callable[[Any], Any]) -> None:
        self._context = functools.partial(drawing_from, generator)

    def initial_seed(self) -> int:
        with self._context():
            return int(_generator.initial_seed())

    def manual_seed(self, seed: int) -> None:
        with self._context():
            _generator.manual_seed(seed)


def _share_sampler(module: Any) -> None:
    module.RandomSampler.__iter__ = lambda self: streams.sample_order(
        self, _Drawing(self.generator, module.drawing_from)
    )
