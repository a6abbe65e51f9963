"""`torch.backends.mkldnn`. Paddle's eager operators use oneDNN only where its own flag asks for it."""

from __future__ import annotations

import sys
from types import SimpleNamespace

from .._core.lazy import lazy_namespace
from .._core.settings import Changed

enabled = True
deterministic = False
allow_tf32 = None
fp32_precision = "none"
conv, matmul, rnn = (SimpleNamespace(fp32_precision="none") for _ in range(3))


def flags(
    enabled: bool = False, deterministic: bool = False, allow_tf32: bool = True, fp32_precision: str = "none"
) -> Changed:
    wanted = {"enabled": enabled, "deterministic": deterministic, "fp32_precision": fp32_precision}
    return Changed(sys.modules[__name__], {**wanted, "allow_tf32": allow_tf32})


__getattr__ = lazy_namespace(__name__)
