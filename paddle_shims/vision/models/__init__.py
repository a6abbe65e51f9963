"""`torchvision.models`. The `__all__` of every module here is exported."""

from ..._core.lazy import gather, lazy_namespace

__all__ = gather(__name__, leave=["_utils"])
__getattr__ = lazy_namespace(__name__)
del gather, lazy_namespace  # scripts list the architectures as the functions in `models.__dict__`
