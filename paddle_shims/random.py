"""`torch.random`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._core.lazy import lazy_namespace
from ._core.random import current_states, restore
from ._ops.seeding import default_generator as default_generator
from ._ops.seeding import get_rng_state as get_rng_state
from ._ops.seeding import initial_seed as initial_seed
from ._ops.seeding import seed as seed
from ._ops.seeding import set_rng_state as set_rng_state


@contextmanager
def fork_rng(
    devices: Any = None, enabled: bool = True, _caller: str = "", _devices_kw: str = "", device_type: Any = None
) -> Iterator[None]:
    """Restores every device: with a GPU, Paddle draws there what torch draws on the CPU."""
    states = current_states() if enabled and device_type != "meta" else []
    try:
        yield
    finally:
        restore(states)


__getattr__ = lazy_namespace(__name__)
