"""The functions of `torch` and the methods of its tensors. The `__all__` of every module here is exported."""

from .._core.lazy import gather as _gather

__all__ = _gather(__name__)
