"""The shims draw from torch's stream by themselves. Plain Paddle code, written by hand, is led to it here."""

from __future__ import annotations

import functools
import itertools
import math
import runpy
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import paddle
from paddle import Tensor, _C_ops

from . import places, seeding
from .paddle_values import array_of, overwrite
from .patches import when_imported, wrap

Operator = Callable[..., Any]
_HOLDERS = ("Layer", "LSTM", "GRU", "SimpleRNN")  # the recurrent ones make only a flat copy of their cells' weights
_UNDRAWN = ("Norm", "PReLU")  # in the names of the layers whose parameters torch fills with constants


class _Shared:
    """The generator of the shims, or a stand-in with as much of it as is used here."""

    generator: Any = None
    twisters: dict[str, Any] = {}
    _stream: Any = None
    is_building = False


def _stream() -> Any:
    return (_Shared.generator or _Shared)._stream


def install() -> None:
    _Shared.twisters = runpy.run_path(seeding.twister_source)
    wrap(paddle, "seed", _seed)
    paddle.seed(0)
    for name, draw in _DRAWS.items():
        wrap(_C_ops, name, functools.partial(_redraw, draw))
    wrap(_C_ops, "dropout", _dropout)
    wrap(_C_ops, "dropout_", functools.partial(_dropout, multiply=paddle.multiply_))
    wrap(paddle.nn.Layer, "create_parameter", _create_parameter)
    wrap(paddle.io.DataLoader, "__iter__", _start_epoch)
    wrap(paddle.io.RandomSampler, "__iter__", _sample_order)
    when_imported("paddle_shims._core.random", _share_generators)
    when_imported("paddle_shims._core.draws", _draw_in_order_of_indices)


def position() -> tuple[bytes, int] | None:
    """The words of the stream, and how many of them are used."""
    at = _stream() and _stream().position()
    return (at.words.tobytes(), at.used) if at else None


def move_to(words: bytes, used: int) -> None:
    at = _stream().position()._replace(words=np.frombuffer(words, np.uint32), used=used)
    (_Shared.generator or _Shared)._stream = type(_stream()).at(at)


def _seed(own: Operator, seed: int) -> Any:
    _Shared._stream = _Shared.twisters["Twister"](int(seed))
    return own(seed)


def _share_generators(module: Any) -> None:
    module.cards_follow_host = True
    module.Generator.seed = lambda self: self.manual_seed(seeding.fresh_seed()).initial_seed()
    _Shared.generator = module.default_generator
    _Shared.generator._stream = module.Twister.at(_Shared._stream.position())


def _draw_in_order_of_indices(module: Any) -> None:
    def in_order(own: Operator, tensor: Tensor) -> Any:
        layout = own(tensor)
        return module.Layout(layout.shape, layout.axes and range(tensor.ndim))

    def arranged(own: Operator, layout: Any, values: np.ndarray) -> np.ndarray:
        if layout.axes is not None:
            seeding.turned.append(places.here())
        return values.reshape(layout.shape)

    wrap(module.Layout, "of", in_order)
    wrap(module.Layout, "like", in_order)
    wrap(module.Layout, "arranged", arranged)


def _create_parameter(own: Operator, layer: Any, /, *args: Any, **kwargs: Any) -> Tensor:
    """Paddle's layers keep their own initial values, and pass over as much of the stream as torch's take."""
    was_building, _Shared.is_building = _Shared.is_building, True
    try:
        parameter = own(layer, *args, **kwargs)
    finally:
        _Shared.is_building = was_building
    name = next(kind.__name__ for kind in type(layer).__mro__ if kind.__module__.startswith("paddle."))
    if parameter is not None and _stream() and name not in _HOLDERS and not any(part in name for part in _UNDRAWN):
        size, is_double = math.prod(parameter.shape), parameter.dtype == paddle.float64
        _stream().normal(size, is_double, 0, 1) if name == "Embedding" else _stream().units(size, is_double)
    return parameter


def _redraw(draw: Callable[..., Any], own: Operator, *args: Any, **kwargs: Any) -> Tensor:
    """Paddle's operator checks the arguments and makes the tensor; only the numbers change."""
    result = own(*args, **kwargs)
    if paddle.in_dynamic_mode() and _stream() and not _Shared.is_building and not _is_initialising():
        overwrite(result, draw(math.prod(result.shape), result.dtype == paddle.float64, *args))
    return result


def _is_initialising() -> bool:
    """These draw a layer's weights again, for which the stream has already moved on."""
    return any(
        frame.f_code.co_name.startswith("_fan_in_init") or frame.f_globals.get("__name__") == "paddle.compat.nn"
        for frame in itertools.islice(places.callers(), 12)
    )


def _uniform(size: int, is_double: bool, _shape: Any, _dtype: Any, low: Any, high: Any, *_: Any) -> Any:
    caller = next(frame for frame in places.callers() if frame.f_code.co_name not in ("uniform", "wrapper"))
    if caller.f_globals.get("__name__") == "paddle.nn.functional.common":
        return 1 - _stream().units(size, True)  # its dropout of channels keeps the high draws, and torch's the low ones
    return _stream().uniform(size, is_double, float(low), float(high))


def _normal(size: int, is_double: bool, _model: Any, mean: Any, std: Any, *_: Any) -> Any:
    return _stream().normal(size, is_double, float(mean), float(std))


def _integers(size: int, _is_double: bool, low: Any, high: Any, *_: Any) -> Any:
    return _stream().integers(size, int(low), int(high) - int(low))


def _categories(size: int, _is_double: bool, weights: Tensor, count: Any, replacement: bool) -> Any:
    return _stream().categories(array_of(weights), int(count), replacement)


_DRAWS: dict[str, Callable[..., Any]] = {
    "uniform": _uniform,
    "uniform_inplace_": lambda size, is_double, model, *bounds: _uniform(size, is_double, model, None, *bounds),
    "gaussian": _normal,
    "gaussian_inplace_": _normal,
    "randint": _integers,
    "random_": lambda size, is_double, _, *bounds: _integers(size, is_double, *bounds),
    "randperm": lambda size, *_: _stream().permutation(size),
    "bernoulli": lambda size, is_double, p: _stream().units(size, is_double) < array_of(p).reshape(-1),
    "exponential_": lambda size, _, __, rate: -np.log1p(-_stream().units(size, True)) / rate,
    "multinomial": _categories,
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
    if is_test or not paddle.in_dynamic_mode() or not 0 < float(p) < 1 or 0 in x.shape or not _stream():
        return own(x, seed, p, is_test, mode, *rest)
    scale = np.float64(1 / (1 - float(p)) if mode == "upscale_in_train" else 1)
    factors = paddle.empty(x.shape, x.dtype, device=x.place)
    overwrite(factors, _stream().trials(math.prod(x.shape), 1 - float(p), scale))
    return multiply(x, factors)


def _new_seed() -> int:
    return int(_stream().integers(1, 0, 2**63)[0])


def _start_epoch(own: Operator, loader: Any) -> Any:
    """Paddle's loader reads its sampler in a thread, so the seed of the order is drawn beforehand."""
    _new_seed()  # torch's is for the workers
    if isinstance(sampler := getattr(loader.batch_sampler, "sampler", None), paddle.io.RandomSampler):
        sampler._next_seed = _new_seed()
    return own(loader)


def _sample_order(own: Operator, sampler: Any) -> Iterator[int]:
    if sampler.generator:
        return own(sampler)
    stream = _Shared.twisters["Twister"](vars(sampler).pop("_next_seed", None) or _new_seed())
    size, wanted = len(sampler.data_source), sampler.num_samples
    order = stream.integers(wanted, 0, size) if sampler.replacement else stream.permutation(size)[:wanted]
    return iter(order.tolist())
