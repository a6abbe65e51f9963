"""Whether autocast is on: Paddle's own on a GPU, or the one that the shims provide on a CPU."""

from __future__ import annotations

import paddle

from .dtypes import DType

CPU_DTYPES: list[DType | None] = [None]  # one for each open context; None where autocast is off


def is_autocasting() -> bool:
    return CPU_DTYPES[-1] is not None or bool(paddle.is_autocast_enabled())
