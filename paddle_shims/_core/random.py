"""Generators, and drawing from them. Paddle's operators take none, so one stands in for the global one meanwhile."""

from __future__ import annotations

import hashlib
import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from . import devices

Engine = Any  # Paddle's generator of one device
State = Any  # private.EngineState

_DEFAULT_SEED = 67280421310721
_STATE_HEADER = b"paddle random state 1\n"
_STATE_BYTES_PER_ENGINE = 7168  # the longest text of a Mersenne twister; states have one size, as torch's do


def engines() -> list[Engine]:
    """The CPU's, then each GPU's. With a GPU, Paddle also draws there what torch draws on the CPU."""
    return [private.cpu_engine(), *map(gpu_engine, range(devices.gpu_count()))]


def gpu_engine(index: int) -> Engine:
    if not 0 <= index < devices.gpu_count():
        raise RuntimeError(f"Paddle finds no GPU with the index {index}")
    return private.gpu_engine(index)


def current_states() -> list[State]:
    return [engine.get_state() for engine in engines()]


def restore(states: Sequence[State]) -> None:
    for engine, state in zip(engines(), states, strict=False):
        engine.set_state(state)


def unsigned(seed: Any) -> int:
    """torch reads a negative seed as a 64-bit pattern."""
    seed = int(seed)
    if not -(2**63) <= seed < 2**64:
        raise ValueError(f"the seed {seed} does not fit in 64 bits")
    return int(seed % 2**64)


def saved(sources: Sequence[Engine]) -> Tensor:
    """The states as bytes in a tensor, which can go into a checkpoint."""
    fields = [engine.get_state().__getstate__() for engine in sources]
    text = json.dumps([[*numbers, bytes(twister).decode()] for *numbers, twister in fields])
    data = (_STATE_HEADER + text.encode()).ljust(_STATE_BYTES_PER_ENGINE * len(sources))
    return paddle.to_tensor(np.frombuffer(data, np.uint8).copy(), place=paddle.CPUPlace())


def load(tensor: Tensor, targets: Sequence[Engine]) -> None:
    """The inverse of `saved`. A state that torch wrote cannot be continued, so it serves as a seed."""
    if not isinstance(tensor, Tensor) or tensor.dtype != paddle.uint8 or tensor.ndim != 1:
        raise TypeError("a random state must be a vector of uint8, as get_rng_state returns it")
    data = tensor.numpy().tobytes()
    if not data.startswith(_STATE_HEADER):
        if len(data) not in (16, 816, 5048, 5056):
            raise RuntimeError(f"{len(data)} bytes are no random state of Paddle or torch")
        for engine in targets:
            engine.manual_seed(int.from_bytes(hashlib.sha256(data).digest()[:8], "little"))
        return
    try:
        fields = [(*numbers, list(twister.encode())) for *numbers, twister in json.loads(data[len(_STATE_HEADER) :])]
    except (ValueError, TypeError, AttributeError):
        raise RuntimeError("the random state is damaged") from None
    for engine, values in zip(targets, fields, strict=False):
        state = private.EngineState.__new__(private.EngineState)
        state.__setstate__(values)
        engine.set_state(state)


class Generator:
    """A stream of its own. `_state` holds Paddle's states; None there means the global stream."""

    def __init__(self, device: Any = "cpu") -> None:
        self.device = devices.device("cpu" if device is None else device)
        self._state: list[State] | None = []
        self.manual_seed(_DEFAULT_SEED)

    def manual_seed(self, seed: int) -> Generator:
        with drawing_from(self):
            paddle.seed(unsigned(seed))
        return self

    def seed(self) -> int:
        return self.manual_seed(secrets.randbits(63)).initial_seed()

    def initial_seed(self) -> int:
        with drawing_from(self):
            return int(private.cpu_engine().initial_seed())

    def get_state(self) -> Tensor:
        with drawing_from(self):
            return saved(engines())

    def set_state(self, new_state: Tensor) -> Generator:
        with drawing_from(self):
            load(new_state, engines())
        return self

    def clone_state(self) -> Generator:
        return Generator(self.device).set_state(self.get_state())


default_generator = Generator.__new__(Generator)
default_generator.device, default_generator._state = devices.device("cpu"), None


@contextmanager
def drawing_from(generator: Any) -> Iterator[None]:
    """Paddle's random operators in this block advance `generator`, and leave the global stream as it was.

    None means the global stream, and so does Paddle's own generator, which `paddle.seed` returns.
    """
    own_states = None if generator is None or isinstance(generator, private.Engine) else generator._state
    if own_states is None:
        yield
        return
    global_states = current_states()
    restore(own_states)
    generator._state = None  # a nested block for the same generator goes on with its stream
    try:
        yield
    finally:
        generator._state = current_states()
        restore(global_states)
