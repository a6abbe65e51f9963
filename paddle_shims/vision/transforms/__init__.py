"""`torchvision.transforms`."""

from ..._core.lazy import gather as _gather
from ..._core.lazy import lazy_namespace as _lazy_namespace
from .functional import InterpolationMode

__all__ = [*_gather(__name__), "InterpolationMode"]
__getattr__ = _lazy_namespace(__name__)
