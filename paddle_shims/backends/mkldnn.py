"""`torch.backends.mkldnn`. Paddle's eager operators use oneDNN only where its own flag asks for it."""

from __future__ import annotations

from .._core.lazy import lazy_namespace

enabled = True
deterministic = False

__getattr__ = lazy_namespace(__name__)
