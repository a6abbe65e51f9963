"""`torch.backends.opt_einsum`. Paddle always plans its contractions with that package."""

from __future__ import annotations

import sys

from .._core.lazy import lazy_namespace
from .._core.settings import Changed

enabled = True
strategy = "auto"


def flags(enabled: bool | None = None, strategy: str | None = None) -> Changed:
    wanted = {"enabled": enabled, "strategy": strategy}
    return Changed(sys.modules[__name__], {name: value for name, value in wanted.items() if value is not None})


__getattr__ = lazy_namespace(__name__)
