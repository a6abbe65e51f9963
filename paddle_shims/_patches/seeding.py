"""`paddle.seed` seeds all that `torch.manual_seed` does."""

from __future__ import annotations

from typing import Any

import paddle

from .._core.patching import Function
from .._core.random import seed_all, unsigned
from .registry import wrap


def _with_streams(own: Function) -> Function:
    def seed(seed: Any) -> Any:
        seed_all(seed)
        return own(unsigned(seed))

    return seed


wrap("seed", _with_streams, [paddle])
wrap("manual_seed", _with_streams, [paddle], "Paddle's other name of `seed`.")
