"""Recording GPU work to replay it."""

from paddle.device.cuda.graphs import CUDAGraph

__all__ = ["CUDAGraph"]
