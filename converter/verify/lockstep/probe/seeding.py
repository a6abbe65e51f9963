"""Python's and numpy's generators start alike on both sides, even where the program does not seed them."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import places

_entropy = random.Random(0)
twister_source = ""  # the file of the shims that holds torch's stream; it needs only numpy
# Since the last event: what the user should know, and the lines that drew for a tensor with permuted memory.
notes: list[str] = []
turned: list[places.Place | None] = []


def fresh_seed() -> int:
    """What stands for the system's entropy."""
    return _entropy.getrandbits(31)


def install(twister: str) -> None:
    global twister_source
    twister_source = twister
    random.seed(0)
    np.random.seed(0)
    seed, system_bits = random.Random.seed, vars(np.random.bit_generator)["randbits"]

    def seed_python(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, fresh_seed() if a is None and _is_asked_by_project() else a, version)

    random.Random.seed = seed_python  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    vars(np.random.bit_generator)["randbits"] = lambda n: fresh_seed() if _is_asked_by_project() else system_bits(n)


def _is_asked_by_project() -> bool:
    """Libraries keep real entropy: `tempfile` needs it, and each side uses other ones."""
    caller = sys._getframe(2)
    if caller.f_code.co_filename == random.__file__ and caller.f_back:
        caller = caller.f_back
    return places.is_project(caller.f_code.co_filename)


@contextmanager
def unconsumed() -> Iterator[None]:
    """What a framework draws while it loads must not shift the program's numbers."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
