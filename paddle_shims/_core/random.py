"""Generators. The host's follow torch's stream; an accelerator's are states of Paddle's engine for that card.

Paddle's engine for the host draws where the stream cannot: in a static graph, and in plain Paddle code. It is seeded,
saved and restored along with the stream.
"""

from __future__ import annotations

import functools
import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from . import devices, meta, placing, random_states
from .ordinary import is_unwatched
from .random_states import State
from .twister import Twister

Engine = Any  # Paddle's generator of one device

_DEFAULT_SEED = 67280421310721
cards_follow_host = False  # `torch2paddle verify` sets it, since no card draws as torch does
_engines_lock = threading.RLock()  # a generator lends its state to an engine that all threads share


class _Chosen(threading.local):
    generator: Generator | None = None


_chosen = _Chosen()


def unsigned(seed: Any) -> int:
    """torch reads a negative seed as a 64-bit pattern."""
    seed = int(seed)
    if not -(2**63) <= seed < 2**64:
        raise ValueError(f"the seed {seed} does not fit in 64 bits")
    return int(seed % 2**64)


class Generator:
    """`_stream` is None for a card, and after loading a state that Paddle's engine alone can continue.

    `_state` is the engine's while the generator does not draw; the default generators have None, and use the engine's.
    """

    _stream: Twister | None
    _state: State | None

    def __init__(self, device: Any = "cpu") -> None:
        self.device = devices.device("cpu" if device is None else device)
        self._stream, self._state = self._seeded_stream(_DEFAULT_SEED), private.seeded_state(_DEFAULT_SEED)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update({"_stream": None, **fields})
        if isinstance(states := self._state, list):  # pickled when it held those of the host and of each card
            self._state = states[0 if self._is_of_host else min(1 + (self.device.index or 0), len(states) - 1)]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_state": self._engine_state()}

    @property
    def _is_of_host(self) -> bool:
        return bool(self.device.type == "cpu")

    def _seeded_stream(self, seed: int) -> Twister | None:
        return Twister(seed) if self._is_of_host or cards_follow_host else None

    def _engine(self) -> Engine:
        return private.cpu_engine() if self._is_of_host else _card_engine(devices.gpu_index(self.device))

    def _engine_state(self) -> State:
        with _engines_lock:
            return self._engine().get_state() if self._state is None else self._state

    def _stand_at(self, stream: Twister | None, state: State) -> None:
        with _engines_lock:
            self._stream = stream
            if self._state is None:
                self._engine().set_state(state)
            else:
                self._state = state

    def manual_seed(self, seed: int) -> Generator:
        self._stand_at(self._seeded_stream(unsigned(seed)), private.seeded_state(unsigned(seed)))
        return self

    def seed(self) -> int:
        return self.manual_seed(secrets.randbits(63)).initial_seed()

    def initial_seed(self) -> int:
        return int(private.engine_fields(self._engine_state())[1]) if self._stream is None else self._stream.seed

    def get_state(self) -> Tensor:
        if self._stream is None:
            return random_states.of_engines([self._engine_state()])
        return random_states.of_host(self._stream.position(), self._engine_state())

    def set_state(self, new_state: Tensor) -> Generator:
        data = random_states.as_bytes(new_state)
        if not self._is_of_host and not (cards_follow_host and random_states.is_of_host(data)):
            self._stand_at(None, random_states.read_card(data, self.device.index or 0))
        elif random_states.is_of_engines(data):
            own, *of_cards = random_states.read_engines(data)
            self._stand_at(None, own)
            for card, state in zip(card_generators() if self is default_generator else (), of_cards, strict=False):
                card._stand_at(None, state)
        else:
            position, state = random_states.read_host(data)
            self._stand_at(Twister.at(position), state)
        return self

    def clone_state(self) -> Generator:
        return Generator(self.device).set_state(self.get_state())


def _default_of(device: Any, stream: Twister | None) -> Generator:
    generator = Generator.__new__(Generator)
    generator.device, generator._stream, generator._state = device, stream, None
    return generator


default_generator = _default_of(devices.device("cpu"), Twister(int(private.cpu_engine().initial_seed())))


@functools.cache
def card_generators() -> tuple[Generator, ...]:
    return tuple(_default_of(devices.device(index), None) for index in range(devices.gpu_count()))


def card_generator(index: int) -> Generator:
    if not 0 <= index < devices.gpu_count():
        raise RuntimeError(f"Paddle finds no accelerator with the index {index}")
    return card_generators()[index]


def _card_engine(index: int) -> Engine:
    card_generator(index)
    return private.gpu_engine(index)


def _after_fork() -> None:
    """The thread that held a lock is gone."""
    global _engines_lock
    _engines_lock = threading.RLock()
    if default_generator._stream is not None:
        default_generator._stream.lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def seed_all(seed: Any) -> Generator:
    for card in card_generators():
        card.manual_seed(seed)
    return default_generator.manual_seed(seed)


def snapshot(generators: tuple[Generator, ...] | None = None) -> Callable[[], None]:
    """A function that puts these generators, or else all default ones, back to where they stand now."""
    held = [
        (generator, generator._stream and generator._stream.position(), generator._engine_state())
        for generator in ((default_generator, *card_generators()) if generators is None else generators)
    ]

    def restore() -> None:
        for generator, position, state in held:
            generator._stand_at(position and Twister.at(position), state)

    return restore


@contextmanager
def drawing_from(generator: Any) -> Iterator[None]:
    """The draws of this block that name no generator use this one."""
    outer, _chosen.generator = _chosen.generator, _named(generator)
    try:
        yield
    finally:
        _chosen.generator = outer


def _named(generator: Any) -> Generator | None:
    """Paddle's own generator, which `paddle.seed` returns, stands for the default one."""
    if generator is None or isinstance(generator, private.Engine):
        return _chosen.generator
    if not isinstance(generator, Generator):
        raise TypeError(f"`generator` must be a Generator, not {type(generator).__name__}")
    return generator


def default_stream() -> Twister | None:
    return default_generator._stream


def follows_torch(tensor: Tensor) -> bool:
    """Whether the draws for this tensor are to be torch's, so that no fused kernel may make them."""
    return isinstance(tensor, Tensor) and (cards_follow_host or not devices.is_on_card(tensor))


def has_stream(generator: Any) -> bool:
    """Whether this generator's draws are torch's."""
    return (_named(generator) or default_generator)._stream is not None


def drawing(generator: Any, model: Tensor | None = None) -> AbstractContextManager[Twister | None]:
    """Around each draw for the device of `model`, or else for that on which tensors are being made.

    Gives the stream to draw from. With None, the block uses Paddle's operators, and those advance `generator`.
    """
    return (generator is None and usual_stream()) or _drawing(generator, model)


def usual_stream() -> Twister | None:
    """The default stream, if every draw that names no generator now comes from it. Enter it to draw."""
    return default_generator._stream if _chosen.generator is None and is_unwatched() else None


@contextmanager
def _drawing(generator: Any, model: Tensor | None) -> Iterator[Twister | None]:
    if not paddle.in_dynamic_mode():
        yield None
        return
    if meta.is_in_use() and (placing.is_making_meta() if model is None else meta.is_meta(model)):
        yield Twister(0)  # no generator moves
        return
    named, card = _named(generator), None
    there: AbstractContextManager[None] = nullcontext()
    if devices.accelerator_kind() is not None:
        place = placing.place_for_caller() if model is None else model.place
        card, there = devices.card_index(place), placing.creating_on(place)
    if named is not None and named._is_of_host != (card is None):
        raise RuntimeError(f"a generator of {named.device} cannot draw for {'the host' if card is None else 'a card'}")
    stream = (named or default_generator)._stream if card is None or cards_follow_host else None
    with there, _lending(named, card) if stream is None else stream.lock:
        yield stream


@contextmanager
def _lending(generator: Generator | None, card: int | None) -> Iterator[None]:
    """Paddle's operators take no generator, so its state stands in for the engine's meanwhile."""
    with _engines_lock:
        if generator is None or generator._state is None:
            yield
            return
        engine = private.cpu_engine() if card is None else _card_engine(card)
        own = engine.get_state()
        engine.set_state(generator._state)
        generator._state = None  # a nested block for the same generator goes on with its stream
        try:
            yield
        finally:
            generator._state = engine.get_state()
            engine.set_state(own)
