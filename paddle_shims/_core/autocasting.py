"""Whether autocast is on in this thread: for tensors on the host, and for those on a card."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import paddle
from paddle import Tensor

from .devices import is_on_card
from .dtypes import DType
from .stages import Stage, reach


class _State(threading.local):
    def __init__(self) -> None:
        # By device type: whether the program has turned autocast on, and its dtype.
        self.modes: dict[str, tuple[bool, DType]] = {"cpu": (False, paddle.bfloat16), "cuda": (False, paddle.float16)}
        # The same, but empty inside an operator whose operands have been cast.
        self.lowered: dict[str, DType] = {}


state = _State()


@contextmanager
def lowered_to(dtype: DType | None, device_type: str | None = None) -> Iterator[None]:
    """Without a device type, for both."""
    if dtype is not None:
        reach(Stage.AUTOCAST)
    earlier = state.lowered
    others = {kind: earlier[kind] for kind in earlier if device_type not in (None, kind)}
    state.lowered = others if dtype is None or device_type is None else {**others, device_type: dtype}
    try:
        yield
    finally:
        state.lowered = earlier


def lowered_dtype(tensor: Tensor) -> DType | None:
    """In which products of this tensor run now. None outside autocast."""
    return state.lowered.get("cuda" if is_on_card(tensor) else "cpu") if state.lowered else None


def card_dtype(tensor: Tensor) -> DType | None:
    """For an operator that autocast lowers on a card only."""
    return state.lowered.get("cuda") if is_on_card(tensor) and tensor.dtype != paddle.float64 else None


def is_autocasting() -> bool:
    return bool(state.lowered) or bool(paddle.is_autocast_enabled())
