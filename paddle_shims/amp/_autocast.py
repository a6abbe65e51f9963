"""Mixed precision, by patches. Paddle's `auto_cast` has other lists of operators, and does nothing on a CPU."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import paddle

from .._core.autocasting import lowered_to, state
from .._core.devices import gpu_count, names_accelerator
from .._core.dtypes import FLOATS, DType, cast
from .._core.tensors import is_tensor
from .._core.threads import Stack

__all__ = [
    "CpuAutocast",
    "CudaAutocast",
    "autocast",
    "custom_bwd",
    "custom_fwd",
    "get_autocast_dtype",
    "get_autocast_gpu_dtype",
    "is_autocast_available",
    "is_autocast_cpu_enabled",
    "is_autocast_enabled",
]


def _device_type(name: str) -> str:
    return "cpu" if name == "cpu" else "cuda"


class autocast:
    def __init__(
        self, device_type: str, dtype: DType = None, enabled: bool = True, cache_enabled: bool | None = None
    ) -> None:
        self.device = _device_type(device_type)
        self.fast_dtype = dtype or state.modes[self.device][1]
        if enabled and self.device == "cuda" and not gpu_count():
            warnings.warn("autocast is enabled for a GPU, but there is none. Disabling.", stacklevel=2)
            enabled = False
        self._enabled = bool(enabled) and self.fast_dtype in (paddle.float16, paddle.bfloat16)
        self._entered = Stack()

    def __enter__(self) -> autocast:
        stack = ExitStack()
        stack.callback(state.modes.__setitem__, self.device, state.modes[self.device])
        state.modes[self.device] = self._enabled, self.fast_dtype
        stack.enter_context(lowered_to(self.fast_dtype if self._enabled else None, self.device))
        self._entered.items.append(stack)
        return self

    def __exit__(self, *exception: object) -> None:
        self._entered.items.pop().close()

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        return call


class CudaAutocast(autocast):
    """`torch.cuda.amp.autocast`."""

    def __init__(self, enabled: bool = True, dtype: DType = paddle.float16, cache_enabled: bool = True) -> None:
        super().__init__("cuda", dtype, enabled)


class CpuAutocast(autocast):
    """`torch.cpu.amp.autocast`."""

    def __init__(self, enabled: bool = True, dtype: DType = paddle.bfloat16, cache_enabled: bool = True) -> None:
        super().__init__("cpu", dtype, enabled)


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    return state.modes[_device_type(device_type)][0]


def is_autocast_cpu_enabled() -> bool:
    return is_autocast_enabled("cpu")


def is_autocast_available(device_type: str) -> bool:
    return device_type == "cpu" or names_accelerator(device_type)


def get_autocast_dtype(device_type: str) -> DType:
    return state.modes[_device_type(device_type)][1]


def get_autocast_gpu_dtype() -> DType:
    return get_autocast_dtype("cuda")


def current_modes() -> list[autocast]:
    """Context managers that restore the present state, for code that runs again later."""
    return [autocast(device, dtype, enabled) for device, (enabled, dtype) in state.modes.items()]


def _cast_inputs(value: Any, dtype: DType) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_cast_inputs(item, dtype) for item in value)
    if type(value) is dict:
        return {key: _cast_inputs(item, dtype) for key, item in value.items()}
    return cast(value, dtype) if is_tensor(value) and value.dtype in FLOATS[:3] else value


def custom_fwd(fwd: Any = None, *, device_type: str = "cuda", cast_inputs: DType = None) -> Any:
    if fwd is None:
        return functools.partial(custom_fwd, device_type=device_type, cast_inputs=cast_inputs)

    @functools.wraps(fwd)
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        enabled, dtype = state.modes[_device_type(device_type)]
        ctx._autocast = autocast(device_type, dtype, enabled and cast_inputs is None)
        if enabled and cast_inputs is not None:
            args, kwargs = _cast_inputs((args, kwargs), cast_inputs)
        with ctx._autocast:
            return fwd(ctx, *args, **kwargs)

    return forward


def custom_bwd(bwd: Any = None, *, device_type: str = "cuda") -> Any:
    if bwd is None:
        return custom_bwd

    @functools.wraps(bwd)
    def backward(ctx: Any, *args: Any) -> Any:
        with ctx._autocast:
            return bwd(ctx, *args)

    return backward
