"""Tensors as files hold them, whatever the format and the framework."""

from __future__ import annotations

import errno
import io
import math
import os
import pickle
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np

_CHUNK = 1 << 24


class CheckpointError(RuntimeError, pickle.UnpicklingError, EOFError):
    """A file cannot be read or written. The bases are what torch raises then, so that users' handlers apply."""


class ElementType(NamedTuple):
    numpy: str  # for a type that numpy lacks, an integer type of its size
    torch_storage: str | None
    safetensors: str | None


ELEMENT_TYPES = {
    "bool": ElementType("bool", "BoolStorage", "BOOL"),
    "uint8": ElementType("uint8", "ByteStorage", "U8"),
    "int8": ElementType("int8", "CharStorage", "I8"),
    "int16": ElementType("int16", "ShortStorage", "I16"),
    "int32": ElementType("int32", "IntStorage", "I32"),
    "int64": ElementType("int64", "LongStorage", "I64"),
    "uint16": ElementType("uint16", None, "U16"),
    "uint32": ElementType("uint32", None, "U32"),
    "uint64": ElementType("uint64", None, "U64"),
    "float8_e4m3fn": ElementType("int8", None, "F8_E4M3"),
    "float8_e5m2": ElementType("int8", None, "F8_E5M2"),
    "float16": ElementType("float16", "HalfStorage", "F16"),
    "bfloat16": ElementType("uint16", "BFloat16Storage", "BF16"),
    "float32": ElementType("float32", "FloatStorage", "F32"),
    "float64": ElementType("float64", "DoubleStorage", "F64"),
    "complex64": ElementType("complex64", "ComplexFloatStorage", "C64"),
    "complex128": ElementType("complex128", "ComplexDoubleStorage", None),
}


def numpy_type(dtype: str) -> np.dtype[Any]:
    return np.dtype(ELEMENT_TYPES[dtype].numpy)


@dataclass(frozen=True, eq=False)
class Storage:
    """Bytes that tensors can share. They are read on demand, so that one storage at a time is in memory."""

    size: int
    read: Callable[[], np.ndarray]
    dtype: str = "uint8"
    location: str = "cpu"


@dataclass(eq=False)
class StoredTensor:
    """A view of a storage. `offset` and `strides` count elements."""

    storage: Storage
    dtype: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    requires_grad: bool = False
    is_parameter: bool = False
    attributes: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        # Neither numpy nor Paddle checks a strided view against its memory.
        numbers = (self.offset, *self.shape, *self.strides)
        if len(self.shape) != len(self.strides) or not all(isinstance(n, int) and 0 <= n < 2**60 for n in numbers):
            raise CheckpointError("a tensor has an impossible shape, stride or offset")
        last = self.offset + sum((size - 1) * stride for size, stride in zip(self.shape, self.strides, strict=True))
        if 0 not in self.shape and (last + 1) * numpy_type(self.dtype).itemsize > self.storage.size:
            raise CheckpointError(f"a tensor of shape {list(self.shape)} reaches beyond its data")

    @classmethod
    def dense(cls, storage: Storage, shape: Sequence[int]) -> StoredTensor:
        strides = tuple(math.prod(max(size, 1) for size in shape[axis + 1 :]) for axis in range(len(shape)))
        return cls(storage, storage.dtype, 0, tuple(shape), strides)

    @classmethod
    def of_array(cls, array: np.ndarray, dtype: str) -> StoredTensor:
        return cls.dense(Storage(array.nbytes, lambda: bytes_of(array), dtype), array.shape)

    @property
    def size(self) -> int:
        """In bytes, once contiguous."""
        return math.prod(self.shape) * numpy_type(self.dtype).itemsize

    def array(self) -> np.ndarray:
        element = numpy_type(self.dtype)
        if 0 in self.shape:
            return np.empty(self.shape, element)
        strides = [stride * element.itemsize for stride in self.strides]
        return np.ndarray(self.shape, element, self.storage.read(), self.offset * element.itemsize, strides)


def bytes_of(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


_seeking = threading.RLock()


@dataclass
class _Range:
    """Reads on from a position of its own."""

    descriptor: int
    position: int

    def read(self, size: int) -> bytes:
        data = os.pread(self.descriptor, size, self.position)
        self.position += len(data)
        return data


def read_bytes(file: IO[bytes] | _Range, size: int) -> np.ndarray:
    data = np.empty(size, np.uint8)
    for start in range(0, size, _CHUNK):
        wanted = min(_CHUNK, size - start)
        if len(chunk := file.read(wanted)) != wanted:
            raise CheckpointError("the file is truncated")
        data[start : start + wanted] = np.frombuffer(chunk, np.uint8)
    return data


def storage_in(file: IO[bytes], start: int, size: int, dtype: str, location: str = "cpu") -> Storage:
    """A range of an open file. Any thread or forked process can read it, and the file's position stays as it is."""

    def read() -> np.ndarray:
        if hasattr(os, "pread") and isinstance(getattr(file, "raw", file), io.FileIO):
            return read_bytes(_Range(file.fileno(), start), size)
        with _seeking:
            position = file.tell()
            file.seek(start)
            try:
                return read_bytes(file, size)
            finally:
                file.seek(position)

    return Storage(size, read, dtype, location)


@contextmanager
def failing_to(action: str) -> Iterator[None]:
    """Whatever a file's content causes in this block becomes one error that says what failed."""
    try:
        yield
    except CheckpointError as error:
        raise CheckpointError(f"cannot {action}: {error}") from error.__cause__
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # not a seek to a damaged offset
            raise
        cause = ": ".join(filter(None, [type(error).__name__, str(error)]))
        raise CheckpointError(f"cannot {action}: the file is truncated, damaged or foreign ({cause})") from error


def reading(name: str) -> AbstractContextManager[None]:
    return failing_to(f"load {name}")
