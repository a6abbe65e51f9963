"""Whether autocast is on in this thread: Paddle's own on a GPU, or the one that the shims provide on a CPU."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import paddle

from .dtypes import DType
from .stages import Stage, reach


class _State(threading.local):
    cpu_dtype: DType | None = None  # to which products are rounded now

    def __init__(self) -> None:
        # By device type: whether autocast is on, and its dtype.
        self.modes: dict[str, tuple[bool, DType]] = {"cpu": (False, paddle.bfloat16), "cuda": (False, paddle.float16)}


state = _State()


@contextmanager
def lowered_to(dtype: DType | None) -> Iterator[None]:
    if dtype is not None:
        reach(Stage.CPU_AUTOCAST)
    earlier, state.cpu_dtype = state.cpu_dtype, dtype
    try:
        yield
    finally:
        state.cpu_dtype = earlier


def is_autocasting() -> bool:
    return state.cpu_dtype is not None or bool(paddle.is_autocast_enabled())
