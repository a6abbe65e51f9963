"""`torch.nn.attention`: the choice among kernels that compute the same. It is recorded, and Paddle makes its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum

from ..._core.lazy import lazy_namespace
from ...backends import cuda


class SDPBackend(Enum):
    ERROR = -1
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3
    OVERRIDEABLE = 4

    def __int__(self) -> int:
        return int(self.value)


_SWITCHES = {
    SDPBackend.CUDNN_ATTENTION: "cudnn",
    SDPBackend.FLASH_ATTENTION: "flash",
    SDPBackend.EFFICIENT_ATTENTION: "mem_efficient",
    SDPBackend.MATH: "math",
}
_priorities = [[SDPBackend(value) for value in (1, 2, 0, 3, 4)]]
_overrideable = [True]


def _cur_sdpa_kernel_backends(with_priority: bool = False) -> list[SDPBackend]:
    enabled = [backend for backend, name in _SWITCHES.items() if getattr(cuda, f"{name}_sdp_enabled")()]
    enabled += [SDPBackend.OVERRIDEABLE] * _overrideable[-1]
    return sorted(enabled, key=_priorities[-1].index) if with_priority else enabled


@contextmanager
def sdpa_kernel(backends: SDPBackend | Sequence[SDPBackend], set_priority: bool = False) -> Iterator[None]:
    chosen = [backends] if isinstance(backends, SDPBackend) else list(backends)
    _priorities.append(chosen * set_priority + _priorities[-1])
    _overrideable.append(SDPBackend.OVERRIDEABLE in chosen)
    try:
        with cuda.sdp_kernel(**{f"enable_{name}": backend in chosen for backend, name in _SWITCHES.items()}):
            yield
    finally:
        del _priorities[-1], _overrideable[-1]


__getattr__ = lazy_namespace(__name__)
