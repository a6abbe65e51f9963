"""The attention functions of the package `flash_attn`, on any device and in any floating-point dtype."""

from .._core.lazy import gather as _gather
from .._core.lazy import lazy_namespace as _lazy_namespace

__version__ = "2.8.3"  # the release whose signatures these are
__all__ = _gather(__name__)
__getattr__ = _lazy_namespace(__name__)
