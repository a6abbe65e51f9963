"""`torch.utils.checkpoint`: drop what a function saves for backward, and compute it again when it is needed."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import devices as places
from .._core.layers import compilable
from .._core.lazy import lazy_namespace
from .._core.random import card_generator, snapshot
from .._core.saving import as_it_is_now, saving_through
from .._core.tensor_hooks import backward_pass
from .._core.tensors import is_eager, is_tracked
from ..amp._autocast import current_modes
from ..autograd import Function
from ._pytree import tree_leaves


class _Rerun:
    """A function, and the random and autocast state in which it first ran."""

    def __init__(self, function: Callable[..., Any], preserve_rng_state: bool) -> None:
        self.function, self.modes = function, current_modes()
        self.rewind = snapshot() if preserve_rng_state else None

    @contextmanager
    def state(self) -> Iterator[None]:
        with ExitStack() as stack:
            if self.rewind is not None:
                stack.callback(snapshot())
                self.rewind()
            for manager in (paddle.enable_grad(), *self.modes):
                stack.enter_context(manager)
            yield


class CheckpointFunction(Function):
    """The reentrant form: the forward pass builds no graph, and the backward pass runs one of its own."""

    @staticmethod
    def forward(ctx: Any, run_function: Callable[..., Any], preserve_rng_state: bool, *args: Any) -> Any:
        ctx.rerun, ctx.args = _Rerun(run_function, preserve_rng_state), tuple(map(as_it_is_now, args))
        ctx.save_for_backward(None)  # so that the backward pass frees the arguments
        return run_function(*args)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> tuple[Tensor | None, ...]:
        inputs = detach_variable(ctx.args)
        with ctx.rerun.state():
            result = ctx.rerun.function(*inputs)
            outputs = zip(result if isinstance(result, tuple) else (result,), gradients, strict=True)
            pairs = [(output, gradient) for output, gradient in outputs if is_tracked(output)]
        with backward_pass(retains_graph=False, builds_graph=False):
            paddle.autograd.backward([output for output, _ in pairs], [gradient for _, gradient in pairs])
        return None, None, *(value.grad if is_eager(value) else None for value in inputs)


def detach_variable(inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(x.detach().requires_grad_(not x.stop_gradient) if is_eager(x) else x for x in inputs)


def checkpoint(
    function: Callable[..., Any],
    *args: Any,
    use_reentrant: bool | None = None,
    context_fn: Callable[[], tuple[Any, Any]] | None = None,
    determinism_check: str = "default",  # this, `debug` and `early_stop` do not change results
    debug: bool = False,
    early_stop: bool = True,
    preserve_rng_state: bool = True,
    **kwargs: Any,
) -> Any:
    if not paddle.in_dynamic_mode():
        return compilable(function)(*args, **kwargs)
    if use_reentrant is not False:
        if kwargs:
            raise ValueError(f"keyword arguments need use_reentrant=False: {', '.join(kwargs)}")
        return CheckpointFunction.apply(function, preserve_rng_state, *args)
    first_context, later_context = context_fn() if context_fn else (nullcontext(), nullcontext())
    rerun, numbers = _Rerun(function, preserve_rng_state), itertools.count()
    recomputed: dict[int, Tensor] = {}
    kept_args, kept_kwargs = [*map(as_it_is_now, args)], {name: as_it_is_now(value) for name, value in kwargs.items()}

    def unpack(number: int) -> Tensor:
        if number not in recomputed:
            again = itertools.count()
            keep = saving_through(lambda tensor: recomputed.update({next(again): private.detached(tensor)}), _never)
            with rerun.state(), later_context, keep:
                function(*kept_args, **kept_kwargs)
        return recomputed.pop(number)

    with first_context, saving_through(lambda tensor: next(numbers), unpack):
        return function(*args, **kwargs)


def _never(packed: object) -> Tensor:
    raise RuntimeError("a checkpointed function cannot run a backward pass of its own")


def checkpoint_sequential(
    functions: Any, segments: int, input: Any, use_reentrant: bool | None = None, **kwargs: Any
) -> Any:
    layers = list(functions)
    size = len(layers) // segments

    def run(start: int, stop: int, value: Any) -> Any:
        for layer in layers[start:stop]:
            value = layer(value)
        return value

    for start in range(0, size * (segments - 1), size):
        input = checkpoint(functools.partial(run, start, start + size), input, use_reentrant=use_reentrant, **kwargs)
    return run(size * (segments - 1), len(layers), input)


def get_device_states(*args: Any) -> tuple[list[int], list[Any]]:
    found = [places.device(x.place) for x in tree_leaves(args) if is_eager(x)]
    devices = [device.index for device in found if device.type not in ("cpu", "meta")]
    return devices, [card_generator(device).get_state() for device in devices]


def set_device_states(devices: list[int], states: list[Any], *, device_type: str | None = None) -> None:
    for device, state in zip(devices, states, strict=True):
        card_generator(device).set_state(state)


__getattr__ = lazy_namespace(__name__)
