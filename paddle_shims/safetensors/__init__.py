"""`safetensors`, as far as it gives torch's tensors."""

from __future__ import annotations

import importlib
from typing import Any

import numpy as np
from paddle import Tensor

from .._core.lazy import lazy_namespace
from .._core.stored_tensors import cpu_tensor, on_device
from .._formats.files import name_of
from .._formats.safetensors import read_safetensors
from .._formats.stored import ELEMENT_TYPES, StoredTensor, reading


def safe_open(filename: Any, framework: str, device: Any = "cpu", **options: Any) -> Any:
    """`backend`, the one option, changes no result."""
    if framework in ("pt", "torch", "pytorch"):
        return _OpenFile(filename, device)
    return importlib.import_module("safetensors").safe_open(filename, framework, device, **options)


class _OpenFile:
    """Reads each tensor when it is asked for."""

    def __init__(self, filename: Any, device: Any) -> None:
        self._name, self._device = name_of(filename), device
        self._file = open(filename, "rb")  # noqa: SIM115
        with reading(self._name):
            self._tensors, self._metadata = read_safetensors(self._file)

    def __enter__(self) -> _OpenFile:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    def keys(self) -> list[str]:
        return sorted(self._tensors)

    def offset_keys(self) -> list[str]:
        return list(self._tensors)

    def metadata(self) -> dict[str, str] | None:
        return self._metadata

    def get_tensor(self, name: str) -> Tensor:
        stored = self._stored(name)
        with reading(self._name):
            return on_device(cpu_tensor(stored.array(), stored.dtype), self._device)

    def get_tensors(self) -> dict[str, Tensor]:
        return {name: self.get_tensor(name) for name in self._tensors}

    def get_slice(self, name: str) -> _Slice:
        return _Slice(self._stored(name), self._device)

    def _stored(self, name: str) -> StoredTensor:
        if name not in self._tensors:
            raise KeyError(f"{self._name} holds no tensor named {name!r}")
        return self._tensors[name]


class _Slice:
    def __init__(self, stored: StoredTensor, device: Any) -> None:
        self._stored, self._device = stored, device

    def get_shape(self) -> list[int]:
        return list(self._stored.shape)

    def get_dtype(self) -> str | None:
        return ELEMENT_TYPES[self._stored.dtype].safetensors

    def __getitem__(self, index: Any) -> Tensor:
        return on_device(cpu_tensor(np.asarray(self._stored.array()[index]), self._stored.dtype), self._device)


__getattr__ = lazy_namespace(__name__)
