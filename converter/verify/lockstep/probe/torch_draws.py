"""torch draws from its own stream on the host, as the converted program does.

Two kinds of draw are brought there first: those for a card, whose numbers no other library can give, and those for
memory in another order than that of the indices, which the two libraries do not lay out alike.
"""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...plain_stream import use_plain_stream
from . import places, seeding

_FILLING = "uniform_ normal_ bernoulli_.float bernoulli_.Tensor exponential_ cauchy_ log_normal_ geometric_ random_"
_FILLING += " random_.from random_.to"
_OF_PARAMETERS = "multinomial poisson binomial _standard_gamma _sample_dirichlet"
_OF_PARAMETERS += " normal.Tensor_float normal.float_Tensor normal.Tensor_Tensor"
_EVERY_DEVICE = "BackendSelect"  # a stage of torch's dispatcher that these operators otherwise pass over
_library = torch.library.Library("aten", "IMPL")  # the kernels last as long as this does
# The parts of torch's state: how many words are left, plus 1, and the words.
_LEFT, _WORDS = slice(2, 3), slice(6, 6 + 2 * 624, 2)


def install() -> None:
    if use_plain_stream(torch):
        seeding.notes.append(
            "On this processor torch draws dropout masks with MKL. Run plainly, the two programs get other masks."
        )
    kernels = {**dict.fromkeys(_FILLING.split(), _fill), **dict.fromkeys(_OF_PARAMETERS.split(), _of_parameters)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of overriding a kernel
        for name, kernel in kernels.items():
            packet, _, overload = name.partition(".")
            operator = getattr(getattr(torch.ops.aten, packet), overload or "default")
            _library.impl(name, functools.partial(kernel, functools.partial(_unwatched, operator)), _EVERY_DEVICE)
        for device in ("CUDA", "MPS", "XPU"):
            _library.impl("native_dropout", _dropout, device)
            _library.impl("randperm.generator_out", _permutation, device)
    for fused in ("flash", "mem_efficient", "cudnn"):  # they draw their dropout inside the kernel
        getattr(torch.backends.cuda, f"enable_{fused}_sdp", bool)(torch.cuda.device_count() == 0)
    torch.default_generator.manual_seed(0)
    torch.seed = torch.random.seed = lambda: torch.manual_seed(seeding.fresh_seed()).initial_seed()


def position() -> tuple[bytes, int]:
    """The words of the stream, and how many of them are used."""
    state = torch.get_rng_state().numpy().view(np.uint32)
    return state[_WORDS].tobytes(), 625 - int(state[_LEFT][0])


def move_to(words: bytes, used: int) -> None:
    state = torch.get_rng_state()
    fields = state.numpy().view(np.uint32)
    fields[_WORDS], fields[_LEFT], fields[4] = np.frombuffer(words, np.uint32), 625 - used, used
    torch.set_rng_state(state)


def _unwatched(operator: Any, *args: Any, **kwargs: Any) -> Any:
    is_meta = any(isinstance(value, Tensor) and value.is_meta for value in args)
    key = torch._C.DispatchKey.Meta if is_meta else torch._C.DispatchKey.CPU
    return operator.redispatch(torch._C.DispatchKeySet(key), *args, **kwargs)


def _on_host(value: Any) -> Any:
    if isinstance(value, torch._C.Generator) and value.device.type != "cpu":
        return _twin(value, value.initial_seed())
    return value.cpu().contiguous() if isinstance(value, Tensor) and not value.is_meta else value


@functools.lru_cache(64)
def _twin(generator: Any, seed: int) -> Any:
    return torch.Generator().manual_seed(seed)


def _drawn_on_host(operator: Callable[..., Tensor], args: Any, kwargs: dict[str, Any]) -> Tensor:
    return operator(*map(_on_host, args), **{name: _on_host(value) for name, value in kwargs.items()})


def _fill(operator: Callable[..., Tensor], tensor: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    strides = [stride for stride, size in zip(tensor.stride(), tensor.shape, strict=True) if size > 1]
    if strides != sorted(strides, reverse=True) and tensor.numel() and tensor.device.type == "cpu":
        seeding.turned.append(places.here())
    drawn = _drawn_on_host(operator, (tensor, *args), kwargs)
    return tensor if drawn is tensor else tensor.copy_(drawn)


def _of_parameters(operator: Callable[..., Tensor], *args: Any, **kwargs: Any) -> Tensor:
    model = next(value for value in args if isinstance(value, Tensor))
    return _drawn_on_host(operator, args, kwargs).to(model.device)


def _dropout(input: Tensor, p: float, train: bool | None) -> tuple[Tensor, Tensor]:
    kept = torch.ones_like(input, dtype=torch.bool)
    if train is False:
        return input.clone(), kept
    return input * kept.bernoulli_(1 - p) * (0 if p == 1 else 1 / (1 - p)), kept


def _permutation(count: int, *, generator: Any, out: Tensor) -> Tensor:
    return out.resize_(count).copy_(torch.randperm(count, generator=_on_host(generator), device="cpu"))
