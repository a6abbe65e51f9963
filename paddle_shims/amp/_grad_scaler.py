"""Loss scaling. Paddle's own scaler is always off on a CPU, and cannot drive a torch-style optimizer."""

from __future__ import annotations

import warnings
from typing import Any

import paddle
from paddle import Tensor

from .._core.devices import gpu_count
from .._core.dtypes import widened
from .._core.gradients import gradient_of
from .._core.moving import moved
from .._core.writing import write

__all__ = ["CpuGradScaler", "CudaGradScaler", "GradScaler"]


def _as_float32(value: float) -> float:
    """torch keeps the scale in a float32 tensor."""
    return float(paddle.full([], value, "float32"))


class GradScaler:
    def __init__(
        self,
        device: Any = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        if enabled and str(device) != "cpu" and not gpu_count():
            warnings.warn("GradScaler is enabled, but there is no GPU. Disabling.", stacklevel=2)
            enabled = False
        if enabled and not backoff_factor < 1.0 < growth_factor:
            raise AssertionError("the growth factor must be above 1 and the backoff factor below 1")
        self._enabled, self._scale = bool(enabled), float(init_scale)
        self._growth_factor, self._backoff_factor = growth_factor, backoff_factor
        self._growth_interval, self._growth_tracker = growth_interval, 0
        # By optimizer, since the last update: whether its gradients overflowed, and whether it has stepped.
        self._overflowed: dict[int, bool] = {}
        self._stepped: set[int] = set()

    def scale(self, outputs: Any) -> Any:
        if not self._enabled:
            return outputs
        if isinstance(outputs, Tensor):
            return (widened(outputs) if outputs.ndim == 0 else outputs) * self._scale
        if not hasattr(outputs, "__iter__"):
            raise ValueError("outputs must be a tensor or an iterable of tensors")
        scaled = map(self.scale, outputs)
        return type(outputs)(scaled) if isinstance(outputs, list | tuple) else scaled

    def unscale_(self, optimizer: Any) -> None:
        if not self._enabled:
            return
        if id(optimizer) in self._overflowed:
            raise RuntimeError("unscale_() or step() has already been called on this optimizer since the last update()")
        found = (gradient_of(parameter) for group in optimizer.param_groups for parameter in group["params"])
        gradients = [gradient for gradient in found if gradient is not None]
        if any(gradient.dtype == paddle.float16 for gradient in gradients):
            raise ValueError("cannot unscale float16 gradients")
        with paddle.no_grad():
            finite = [moved(paddle.isfinite(widened(gradient)).all(), gradients[0].place) for gradient in gradients]
            for gradient in gradients:
                write(gradient, widened(gradient) * (1 / self._scale))
            self._overflowed[id(optimizer)] = bool(finite) and not bool(paddle.stack(finite).all())

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if "closure" in kwargs:
            raise RuntimeError("a closure cannot be used while the GradScaler is enabled")
        if id(optimizer) in self._stepped:
            raise RuntimeError("step() has already been called since the last update()")
        if id(optimizer) not in self._overflowed:
            self.unscale_(optimizer)
        self._stepped.add(id(optimizer))
        return None if self._overflowed[id(optimizer)] else optimizer.step(*args, **kwargs)

    def update(self, new_scale: float | Tensor | None = None) -> None:
        if not self._enabled:
            return
        if new_scale is not None:
            self._scale = _as_float32(float(new_scale))
        elif not self._overflowed:
            raise AssertionError("update() was called before any step() or unscale_()")
        elif any(self._overflowed.values()):
            self._scale, self._growth_tracker = _as_float32(self._scale * self._backoff_factor), 0
        elif self._growth_tracker + 1 == self._growth_interval:
            grown = self._scale * self._growth_factor
            self._scale = _as_float32(grown) if grown <= paddle.finfo(paddle.float32).max else self._scale
            self._growth_tracker = 0
        else:
            self._growth_tracker += 1
        self._overflowed, self._stepped = {}, set()

    def get_scale(self) -> float:
        return self._scale if self._enabled else 1.0

    def is_enabled(self) -> bool:
        return self._enabled

    def get_growth_factor(self) -> float:
        return self._growth_factor

    def set_growth_factor(self, new_factor: float) -> None:
        self._growth_factor = new_factor

    def get_backoff_factor(self) -> float:
        return self._backoff_factor

    def set_backoff_factor(self, new_factor: float) -> None:
        self._backoff_factor = new_factor

    def get_growth_interval(self) -> int:
        return self._growth_interval

    def set_growth_interval(self, new_interval: int) -> None:
        self._growth_interval = new_interval

    def state_dict(self) -> dict[str, Any]:
        if not self._enabled:
            return {}
        return {
            "scale": self._scale,
            "growth_factor": self._growth_factor,
            "backoff_factor": self._backoff_factor,
            "growth_interval": self._growth_interval,
            "_growth_tracker": self._growth_tracker,
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if not self._enabled:
            return
        if not state_dict:
            raise RuntimeError("the state dict is empty, perhaps because a disabled GradScaler saved it")
        self._scale, self._growth_tracker = float(state_dict["scale"]), state_dict["_growth_tracker"]
        self._growth_factor, self._backoff_factor = state_dict["growth_factor"], state_dict["backoff_factor"]
        self._growth_interval = state_dict["growth_interval"]


class CudaGradScaler(GradScaler):
    """`torch.cuda.amp.GradScaler`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("cuda", *args, **kwargs)


class CpuGradScaler(GradScaler):
    """`torch.cpu.amp.GradScaler`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__("cpu", *args, **kwargs)
