"""Recording GPU work to replay it."""

from .._private import CUDAGraph

__all__ = ["CUDAGraph"]
