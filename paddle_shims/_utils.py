"""`torch._utils`: and other private helpers of torch that libraries call."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import Tensor

from ._core.lazy import lazy_namespace
from ._ops.conversions import parse_to as parse_to
from ._ops.joining import cat, split_with_sizes
from ._ops.storages import swap_tensors as swap_tensors


def _flatten_dense_tensors(tensors: Sequence[Tensor]) -> Tensor:
    parts = [tensor.reshape([-1]) for tensor in tensors]
    return parts[0] if len(parts) == 1 else cat(parts)


def _unflatten_dense_tensors(flat: Tensor, tensors: Sequence[Tensor]) -> list[Tensor]:
    sizes = [int(tensor.size) for tensor in tensors]
    pieces = split_with_sizes(flat[: sum(sizes)], sizes)
    return [piece.reshape(tensor.shape) for piece, tensor in zip(pieces, tensors, strict=True)]


def _take_tensors(tensors: Iterable[Tensor], size_limit: int) -> Iterator[list[Tensor]]:
    """Groups of one dtype, each of at most `size_limit` bytes unless it is a single tensor."""
    groups: dict[Any, list[Tensor]] = defaultdict(list)
    filled: dict[Any, int] = defaultdict(int)
    for tensor in tensors:
        size = int(tensor.size) * tensor.element_size()
        if filled[tensor.dtype] and filled[tensor.dtype] + size > size_limit:
            yield groups[tensor.dtype]
            groups[tensor.dtype], filled[tensor.dtype] = [], 0
        groups[tensor.dtype].append(tensor)
        filled[tensor.dtype] += size
    yield from groups.values()


def bytes_as_tensor(buffer: Any) -> Tensor:
    """`ByteStorage.from_buffer`, which programs pass straight to `ByteTensor`."""
    return paddle.to_tensor(np.frombuffer(buffer, np.uint8).copy())


def _element_size(dtype: Any) -> int:
    return int(dtype.itemsize)


def softmax_gradient(grad_output: Tensor, output: Tensor, dim: int, input_dtype: Any) -> Tensor:
    weighted = grad_output * output
    return (weighted - output * weighted.sum(dim, keepdim=True)).astype(input_dtype)


def is_wrapper(t: object) -> bool:
    """Whether a tensor only wraps others, as those of torch's dispatcher can."""
    return False


class UnpackedDualTensor(NamedTuple):
    primal: Tensor
    tangent: Tensor | None


def unpack_dual(tensor: Tensor, *, level: int | None = None) -> UnpackedDualTensor:
    return UnpackedDualTensor(tensor, None)


__getattr__ = lazy_namespace(__name__)
