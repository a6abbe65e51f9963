"""Seeds and states of the global random stream."""

from __future__ import annotations

from paddle import Tensor

from .._core.random import Generator, default_generator, seed_all

__all__ = ["Generator", "default_generator", "get_rng_state", "initial_seed", "manual_seed", "seed", "set_rng_state"]


def manual_seed(seed: int) -> Generator:
    return seed_all(seed)


def seed() -> int:
    return seed_all(Generator().seed()).initial_seed()


def initial_seed() -> int:
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    default_generator.set_state(new_state)
