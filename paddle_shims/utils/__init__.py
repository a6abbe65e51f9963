"""`torch.utils`."""

from .._core.lazy import lazy_namespace as _lazy_namespace

__getattr__ = _lazy_namespace(__name__)
