"""`torch.random`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._core.devices import gpu_index
from ._core.lazy import lazy_namespace
from ._core.random import card_generator, card_generators, snapshot
from ._ops.seeding import default_generator as default_generator
from ._ops.seeding import get_rng_state as get_rng_state
from ._ops.seeding import initial_seed as initial_seed
from ._ops.seeding import manual_seed as manual_seed
from ._ops.seeding import seed as seed
from ._ops.seeding import set_rng_state as set_rng_state


@contextmanager
def fork_rng(
    devices: Any = None, enabled: bool = True, _caller: str = "", _devices_kw: str = "", device_type: Any = None
) -> Iterator[None]:
    if not enabled or device_type == "meta":
        yield
        return
    cards = card_generators() if device_type != "cpu" else ()
    if cards and devices is not None:
        cards = tuple(card_generator(gpu_index(device)) for device in devices)
    restore = snapshot((default_generator, *cards))
    try:
        yield
    finally:
        restore()


__getattr__ = lazy_namespace(__name__)
