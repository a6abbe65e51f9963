"""Whether autocast is on in this thread, for the host and for cards, and what it then does to an operator."""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import paddle
from paddle import Tensor

from .devices import has_host_kernels, is_on_card
from .dtypes import HALVES, DType, cast
from .patching import Function
from .stages import Stage, reach
from .tensors import is_tensor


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


def _device_type(tensor: Tensor) -> str:
    return "cuda" if is_on_card(tensor) else "cpu"


def lowered_dtype(tensor: Tensor) -> DType | None:
    """In which products of this tensor run now. None outside autocast."""
    return state.lowered.get(_device_type(tensor)) if state.lowered else None


def card_dtype(tensor: Tensor) -> DType | None:
    """For an operator that autocast lowers on a card only."""
    return state.lowered.get("cuda") if is_on_card(tensor) and tensor.dtype != paddle.float64 else None


def is_autocasting() -> bool:
    return bool(state.lowered) or bool(paddle.is_autocast_enabled())


def each_float(function: Function, value: Any) -> Any:
    """Apply a function to the tensors of at most 32-bit floats in nested arguments."""
    if type(value) in (list, tuple):
        return type(value)(each_float(function, item) for item in value)
    if type(value) is dict:
        return {key: each_float(function, item) for key, item in value.items()}
    return function(value) if is_tensor(value) and value.dtype in (*HALVES, paddle.float32) else value


def _first_tensor(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Tensor | None:
    """None for a call that autocast leaves alone."""
    found: list[Tensor] = []
    if kwargs.get("out") is None and kwargs.get("dtype") is None:
        each_float(found.append, (args, kwargs))
    return next((tensor for tensor in found if tensor.ndim), found[0]) if found else None


def product(own: Function, only_on_cards: bool = False) -> Function:
    """An operator that autocast runs in the 16-bit type."""

    @functools.wraps(own)
    def call(*args: Any, **kwargs: Any) -> Any:
        first = _first_tensor(args, kwargs) if state.lowered else None
        if first is None or (dtype := lowered_dtype(first)) is None or (only_on_cards and not is_on_card(first)):
            return own(*args, **kwargs)
        working = paddle.float32 if has_host_kernels(first) else dtype
        args, kwargs = each_float(lambda tensor: cast(cast(tensor, dtype), working), (args, kwargs))
        with lowered_to(None):
            return each_float(lambda tensor: cast(tensor, dtype), own(*args, **kwargs))

    return call


def wide(own: Function, only_on: str | None = None) -> Function:
    """An operator that autocast runs in float32."""

    @functools.wraps(own)
    def call(*args: Any, **kwargs: Any) -> Any:
        first = _first_tensor(args, kwargs) if state.lowered else None
        if first is not None and lowered_dtype(first) is not None and only_on in (None, _device_type(first)):
            args, kwargs = each_float(lambda tensor: cast(tensor, paddle.float32), (args, kwargs))
        return own(*args, **kwargs)

    return call


def lowered_on_cards(own: Function) -> Function:
    return product(own, only_on_cards=True)


def wide_on_cards(own: Function) -> Function:
    return wide(own, "cuda")


def wide_on_host(own: Function) -> Function:
    return wide(own, "cpu")
