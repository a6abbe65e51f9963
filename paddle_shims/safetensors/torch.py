"""`safetensors.torch`."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from .._core.lazy import lazy_namespace
from .._core.stored_tensors import cpu_tensor, own_copy
from .._formats.files import destination
from .._formats.safetensors import read_safetensors, write_safetensors
from .._formats.stored import StoredTensor, reading
from .._ops.storages import Storage
from . import safe_open as safe_open


def save_file(tensors: Mapping[str, Tensor], filename: Any, metadata: Mapping[str, str] | None = None) -> None:
    stored = _stored(tensors)
    with destination(filename) as file:
        write_safetensors(stored, file, metadata)


def save(tensors: Mapping[str, Tensor], metadata: Mapping[str, str] | None = None) -> bytes:
    buffer = io.BytesIO()
    write_safetensors(_stored(tensors), buffer, metadata)
    return buffer.getvalue()


def load_file(filename: Any, device: Any = "cpu", *, backend: str = "mmap") -> dict[str, Tensor]:
    """`backend` changes no result."""
    with safe_open(filename, "pt", device) as file:
        return dict(file.get_tensors())


def load(data: bytes) -> dict[str, Tensor]:
    with reading("the bytes"):
        tensors, _ = read_safetensors(io.BytesIO(data))
        return {name: cpu_tensor(stored.array(), stored.dtype) for name, stored in tensors.items()}


def save_model(
    model: Layer, filename: Any, metadata: Mapping[str, str] | None = None, force_contiguous: bool = True
) -> None:
    """Tied weights are stored once, under the first of their names. Files are always contiguous."""
    state, notes = dict(model.state_dict()), dict(metadata or {})
    for kept, *others in _tied_names(state):
        for name in others:
            del state[name]
            notes.setdefault(name, kept)
    save_file(state, filename, notes or metadata)


def load_model(
    model: Layer, filename: Any, strict: bool = True, device: Any = "cpu", *, backend: str = "mmap"
) -> tuple[set[str], list[str]]:
    state = load_file(filename, device)
    missing, unexpected = model.load_state_dict(state, strict=False)
    loaded_otherwise = {name for names in _tied_names(model.state_dict()) if state.keys() & names for name in names}
    missing = set(missing) - loaded_otherwise
    if strict and (missing or unexpected):
        raise RuntimeError(
            f"{filename} does not fit {type(model).__name__}: it lacks {sorted(missing)}, and has too many {unexpected}"
        )
    return missing, unexpected


def storage_ptr(tensor: Tensor) -> int:
    return Storage(tensor).data_ptr()


def storage_size(tensor: Tensor) -> int:
    return Storage(tensor).nbytes()


def _tied_names(state: Mapping[str, Tensor]) -> list[list[str]]:
    names = defaultdict(list)
    for name, tensor in state.items():
        if 0 not in tensor.shape:
            names[tensor.data_ptr(), tuple(tensor.shape), tuple(tensor.strides)].append(name)
    return [sorted(group) for group in names.values() if len(group) > 1]


def _stored(tensors: Mapping[str, Tensor]) -> dict[str, StoredTensor]:
    if not isinstance(tensors, Mapping):
        raise ValueError(f"safetensors stores a dict of tensors, not a {type(tensors).__name__}")
    for name, tensor in tensors.items():
        if not isinstance(tensor, Tensor) or not tensor.is_dense():
            raise ValueError(f"safetensors stores only dense tensors, but {name!r} is a {type(tensor).__name__}")
    return {name: own_copy(tensor) for name, tensor in sorted(tensors.items())}


__getattr__ = lazy_namespace(__name__)
