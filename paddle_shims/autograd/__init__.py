"""`torch.autograd`. The `__all__` of every module here is exported."""

from .._core.lazy import gather as _gather
from .._core.lazy import lazy_namespace as _lazy_namespace

__all__ = _gather(__name__, leave=["functional", "graph", "profiler"])
__getattr__ = _lazy_namespace(__name__)
