"""The random streams of the GPUs. Without a GPU, seeding them does nothing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from paddle import Tensor

from .._core import random
from .._core.devices import current_index, gpu_count, gpu_index

__all__ = [
    "default_generators",
    "get_rng_state",
    "get_rng_state_all",
    "initial_seed",
    "manual_seed",
    "manual_seed_all",
    "seed",
    "seed_all",
    "set_rng_state",
    "set_rng_state_all",
]

default_generators = random.card_generators()


def manual_seed(seed: int) -> None:
    if gpu_count():
        random.card_generator(current_index()).manual_seed(seed)


def manual_seed_all(seed: int) -> None:
    for generator in random.card_generators():
        generator.manual_seed(seed)


def seed() -> None:
    manual_seed(random.Generator().seed())


def seed_all() -> None:
    manual_seed_all(random.Generator().seed())


def initial_seed() -> int:
    return random.card_generator(current_index()).initial_seed()


def get_rng_state(device: Any = "cuda") -> Tensor:
    return random.card_generator(gpu_index(device)).get_state()


def set_rng_state(new_state: Tensor, device: Any = "cuda") -> None:
    if gpu_count():
        random.card_generator(gpu_index(device)).set_state(new_state)


def get_rng_state_all() -> list[Tensor]:
    return [get_rng_state(index) for index in range(gpu_count())]


def set_rng_state_all(new_states: Iterable[Tensor]) -> None:
    for index, state in enumerate(new_states):
        set_rng_state(state, index)
