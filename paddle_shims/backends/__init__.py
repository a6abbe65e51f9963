"""`torch.backends`. Its modules load when they are first used."""

from .._core.lazy import lazy_namespace as _lazy_namespace

__getattr__ = _lazy_namespace(__name__)
