"""torch's random kernels, replaced by the shared streams.

Replacing kernels also reaches the draws that C++ makes, such as dropout inside attention and recurrent layers.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from . import guard, places, seeding, streams
from .patches import wrap

Kernel = Callable[..., Any]
_DEVICES = ("CPU", "CUDA", "MPS", "XPU")
_KERNELS: dict[str, Kernel] = {}
_library = torch.library.Library("aten", "IMPL")  # the kernels last as long as this does
_drawn: set[tuple[int, int, float]] = set()


def install() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of overriding a kernel
        for name, kernel in _KERNELS.items():
            for device in _DEVICES:
                _library.impl(name, kernel, device)
    for fused in ("flash", "mem_efficient", "cudnn"):  # they draw their dropout inside the kernel
        getattr(torch.backends.cuda, f"enable_{fused}_sdp", bool)(torch.cuda.device_count() == 0)
    torch.default_generator.manual_seed(0)
    torch.initial_seed = torch.random.initial_seed = lambda: streams.seed_of(torch.default_generator)
    torch.seed = torch.random.seed = lambda: torch.manual_seed(seeding.fresh_seed()).initial_seed()
    torch.nn.init._no_grad_trunc_normal_ = _truncated_normal
    torch.utils.data.RandomSampler.__iter__ = lambda self: streams.sample_order(self, _or_global(self.generator))
    torch.utils.data._utils.worker._generate_state = _numpy_seed_of_worker
    wrap(torch.serialization, "_open_zipfile_writer", _open_checkpoint)


def was_drawn(tensor: Tensor) -> bool:
    """Whether an initialiser made these values. Going by content survives copies and moves."""
    return not _drawn.isdisjoint(_marks(tensor))


def _marks(tensor: Tensor) -> list[tuple[int, int, float]]:
    """Several elements, as a part may be overwritten, like the padding row of an embedding."""
    size = tensor.numel()
    if not size or not tensor.is_floating_point() or tensor.layout != torch.strided:
        return []
    flat = tensor.detach().reshape(-1)
    return [(size, index, flat[index].item()) for index in (0, size // 2, size - 1)]


def _open_checkpoint(own: Kernel, file: Any) -> Any:
    guard.before_writing(file)
    return own(file)


def _numpy_seed_of_worker(base_seed: int, worker: int) -> np.ndarray:
    return np.random.SeedSequence(base_seed + worker).generate_state(4)


def _or_global(generator: Any) -> Any:
    return torch.default_generator if generator is None else generator


def _array(tensor: Tensor) -> np.ndarray:
    return np.asarray(tensor.detach().cpu().double().numpy())


def _fill(tensor: Tensor, values: Any) -> Tensor:
    tensor.copy_(torch.from_numpy(np.asarray(values, order="C")))
    if streams.is_initialising():
        _drawn.update(_marks(tensor))
    return tensor


def _like(model: Tensor, values: np.ndarray) -> Tensor:
    return _fill(model.new_empty(values.shape), values)


def _kernel(*names: str) -> Callable[[Kernel], Kernel]:
    def register(function: Kernel) -> Kernel:
        def kernel(*args: Any, generator: Any = None, **kwargs: Any) -> Any:
            if args and isinstance(args[-1], torch.Generator):
                *args, generator = args  # type: ignore[assignment]
            return function(_or_global(generator), *args, **kwargs)

        _KERNELS.update(dict.fromkeys(names, kernel))
        return function

    return register


def _fill_parts(tensor: Tensor, draw: Callable[[], np.ndarray]) -> Tensor:
    return _fill(tensor, draw() + 1j * draw() if tensor.is_complex() else draw())


@_kernel("uniform_")
def _uniform(generator: Any, self: Tensor, low: float = 0, high: float = 1) -> Tensor:
    return _fill_parts(self, lambda: streams.uniform(generator, self.shape, low, high))


@_kernel("normal_")
def _normal(generator: Any, self: Tensor, mean: float = 0, std: float = 1) -> Tensor:
    spread = std * math.sqrt(0.5) if self.is_complex() else std
    return _fill_parts(self, lambda: streams.normal(generator, self.shape, mean, spread))


def _normal_around(generator: Any, mean: Any, std: Any = 1.0) -> Tensor:
    model = mean + std
    return _like(model, streams.normal(generator, model.shape)) * std + mean


_kernel("normal.Tensor_float", "normal.float_Tensor", "normal.Tensor_Tensor")(_normal_around)


def _truncated_normal(tensor: Tensor, mean: float, std: float, a: float, b: float, generator: Any = None) -> Tensor:
    """By the inverse of the distribution function: rejection needs a varying number of draws."""
    if tensor.is_meta:
        return tensor
    low, high = (math.erf((bound - mean) / (std * math.sqrt(2))) for bound in (a, b))
    quantiles = torch.from_numpy(streams.uniform(_or_global(generator), tensor.shape, low, high))
    _fill(tensor.detach(), (quantiles.erfinv() * (std * math.sqrt(2)) + mean).clamp(a, b).numpy())
    return tensor


@_kernel("bernoulli_.float", "bernoulli_.Tensor")
def _bernoulli(generator: Any, self: Tensor, p: Any = 0.5) -> Tensor:
    return _fill(self, streams.trials(generator, self.shape, _array(p) if isinstance(p, Tensor) else p))


@_kernel("native_dropout")
def _dropout(generator: Any, input: Tensor, p: float, train: bool | None) -> tuple[Tensor, Tensor]:
    kept = torch.ones_like(input, dtype=torch.bool)
    if train is False:
        return input.clone(), kept
    _fill(kept, streams.trials(generator, input.shape, 1 - p))
    return input * kept * (0 if p == 1 else 1 / (1 - p)), kept


@_kernel("random_.from")
def _integers(generator: Any, self: Tensor, low: int, high: int | None) -> Tensor:
    if high is None and self.is_floating_point():
        high = round(2 / torch.finfo(self.dtype).eps) + 1
    elif high is None:
        high = 2 if self.dtype == torch.bool else torch.iinfo(self.dtype).max + 1
    return _fill(self, streams.integers(generator, self.shape, low, high))


@_kernel("random_", "random_.to")
def _integers_from_zero(generator: Any, self: Tensor, high: int | None = None) -> Tensor:
    seeds_workers = next(places.callers()).f_globals.get("__name__") == "torch.utils.data.dataloader"
    return _integers(generator, self, 0, 2**31 - 1 if seeds_workers else high)


@_kernel("randperm.generator_out")
def _permutation(generator: Any, count: int, *, out: Tensor) -> Tensor:
    return _fill(out.resize_(count), streams.permutation(generator, count))


@_kernel("multinomial")
def _multinomial(generator: Any, self: Tensor, count: int, replacement: bool = False) -> Tensor:
    return _like(self.new_empty(0, dtype=torch.int64), streams.choices(generator, _array(self), count, replacement))


@_kernel("exponential_")
def _exponential(generator: Any, self: Tensor, rate: float = 1) -> Tensor:
    return _fill(self, streams.waiting_times(generator, self.shape, rate))


@_kernel("cauchy_")
def _cauchy(generator: Any, self: Tensor, median: float = 0, sigma: float = 1) -> Tensor:
    return _fill(self, np.tan((0.5 - streams.uniform(generator, self.shape)) * math.pi) * sigma + median)


@_kernel("log_normal_")
def _log_normal(generator: Any, self: Tensor, mean: float = 1, std: float = 2) -> Tensor:
    return _fill(self, np.exp(streams.normal(generator, self.shape, mean, std)))


@_kernel("geometric_")
def _geometric(generator: Any, self: Tensor, p: float) -> Tensor:
    return _fill(self, np.floor(streams.waiting_times(generator, self.shape, -math.log1p(-p))) + 1)


@_kernel("rrelu_with_noise")
def _rrelu(
    generator: Any, self: Tensor, noise: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    if not training:
        return torch.nn.functional.leaky_relu(self, (lower + upper) / 2)
    noise.copy_(_like(self, streams.uniform(generator, self.shape, lower, upper)).masked_fill(self > 0, 1))
    return self * noise


@_kernel("rrelu_with_noise_")
def _rrelu_in_place(generator: Any, self: Tensor, *args: Any) -> Tensor:
    return self.copy_(_rrelu(generator, self, *args))


def _of_parameters(draw: Callable[..., np.ndarray]) -> Kernel:
    return lambda generator, *tensors: _like(tensors[0], draw(generator, *map(_array, tensors)))


_kernel("poisson")(_of_parameters(streams.poisson))
_kernel("binomial")(_of_parameters(streams.binomial))
_kernel("_standard_gamma")(_of_parameters(streams.gamma))
_kernel("_sample_dirichlet")(_of_parameters(streams.dirichlet))
