"""Tensors in memory that several processes can see, and sending them there without a copy."""

from __future__ import annotations

import contextlib
import math
import mmap
import os
import tempfile
import warnings
import weakref
from multiprocessing import context, reduction
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .aliases import anchor
from .devices import is_on_card
from .layers import replace_data

_segments: weakref.WeakValueDictionary[int, _Segment] = weakref.WeakValueDictionary()  # by address
_shares_arguments = False


class _Segment(mmap.mmap):
    """Lives as long as a tensor uses it."""

    descriptor: int

    @classmethod
    def of(cls, descriptor: int) -> _Segment:
        segment = cls(descriptor, 0)
        segment.descriptor = descriptor
        weakref.finalize(segment, os.close, descriptor)
        return segment

    def elements(self, dtype: Any) -> Tensor:
        data = np.frombuffer(self, np.uint8)
        _segments[data.ctypes.data] = self
        return Tensor(value=data, place=paddle.CPUPlace(), zero_copy=True).view(dtype)


def _segment_of(tensor: Tensor) -> _Segment | None:
    has_memory = tensor.is_dense() and 0 not in tensor.shape and private.has_memory(tensor)
    return _segments.get(tensor.data_ptr() - tensor.offset) if has_memory else None


def is_shared(tensor: Tensor) -> bool:
    return is_on_card(tensor) or _segment_of(tensor) is not None


def share(tensor: Tensor) -> Tensor:
    """Move the tensor's elements. Views that were taken earlier keep the old memory."""
    if not tensor.place.is_cpu_place() or os.name != "posix":
        warnings.warn("only CPU tensors on Linux and macOS are shared: another process gets a copy", stacklevel=3)
    elif 0 not in tensor.shape and not _segment_of(tensor):
        _set_up()
        with tempfile.TemporaryFile(dir="/dev/shm" if os.path.isdir("/dev/shm") else None) as file:
            file.write(tensor.detach().numpy().tobytes())  # a full device is an error here, and a crash if mapped
            file.flush()
            segment = _Segment.of(os.dup(file.fileno()))
        moved = segment.elements(tensor.dtype).reshape(tensor.shape)  # `get_tensor` does not keep it alive
        private.share_memory_of(moved, anchor(tensor))
    return tensor


def share_process_arguments() -> None:
    """From now on a new process shares the CPU tensors that it is given, as under torch."""
    global _shares_arguments
    _shares_arguments = os.name == "posix"
    _set_up()


def _set_up() -> None:
    for kind in (Tensor, paddle.nn.Parameter):
        reduction.ForkingPickler.register(kind, _reduce)
    with contextlib.suppress(ImportError, ValueError, OSError):  # each shared tensor holds two file descriptors
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65536)), hard))


def _owns_its_memory(tensor: Tensor) -> bool:
    if not tensor.is_dense() or not tensor.place.is_cpu_place() or not tensor.is_contiguous():
        return False
    return not tensor.offset and private.memory_size(tensor) < math.prod(tensor.shape) * tensor.element_size() + 4096


def _reduce(tensor: Tensor) -> Any:
    if _shares_arguments and context.get_spawning_popen() and 0 not in tensor.shape and _owns_its_memory(tensor):
        share(tensor)
    if not (segment := _segment_of(tensor)):
        is_parameter = isinstance(tensor, paddle.nn.Parameter)  # Paddle would rebuild it as a plain tensor
        return (type(tensor), (tensor.detach(), not tensor.stop_gradient)) if is_parameter else tensor.__reduce_ex__(4)
    layout = (tensor.dtype, list(tensor.shape), list(tensor.strides), tensor.offset)
    flags = (isinstance(tensor, paddle.nn.Parameter), tensor.stop_gradient, tensor.persistable)
    # One descriptor cannot be passed twice to a new process, and views have the same one.
    descriptor = os.dup(segment.descriptor)
    popen = context.get_spawning_popen()
    handle = reduction.DupFd(descriptor)
    weakref.finalize(popen, os.close, descriptor) if popen else os.close(descriptor)
    return _rebuild, (handle, *layout, *flags)


def _rebuild(
    handle: Any,
    dtype: Any,
    shape: list[int],
    strides: list[int],
    offset: int,
    is_parameter: bool,
    stop_gradient: bool,
    persistable: bool,
) -> Tensor:
    _set_up()
    elements = _Segment.of(handle.detach()).elements(dtype)
    tensor = elements.as_strided(shape or [1], strides or [1], offset)
    tensor = (tensor if shape else tensor.squeeze(0)).detach()
    if is_parameter:
        data, tensor = tensor, paddle.nn.Parameter(paddle.empty([1], dtype))
        replace_data(tensor, data)
    tensor.stop_gradient, tensor.persistable = stop_gradient, persistable
    return anchor(tensor)
