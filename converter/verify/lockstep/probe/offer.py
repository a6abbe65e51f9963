"""The tensors of one event. They cross in pieces and on request, so that nothing piles up anywhere."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ...observe import dtype_name

SENT_AT_ONCE = 1 << 14  # elements of a tensor that travel with the event
_TENSORS_SENT_AT_ONCE = 256
_DEEPEST = 6


def tensors_in(value: Any, framework: Any, name: str, depth: int = 0) -> Iterator[tuple[str, Any]]:
    if framework.is_tensor(value):
        yield name, value
    elif depth < _DEEPEST:
        parts: Any = ()
        if isinstance(value, Mapping):
            parts = ((f"[{key!r}]", item) for key, item in value.items())
        elif isinstance(value, list | tuple):
            parts = ((f"[{index}]", item) for index, item in enumerate(value))
        elif dataclasses.is_dataclass(value) and not isinstance(value, type):
            parts = ((f".{field.name}", getattr(value, field.name, None)) for field in dataclasses.fields(value))
        for suffix, part in parts:
            yield from tensors_in(part, framework, name + suffix, depth + 1)


class Offer:
    def __init__(self, framework: Any) -> None:
        self._framework = framework
        self._tensors: list[tuple[Any, bool]] = []
        self._open: tuple[int, np.ndarray] | None = None

    def add(self, tensor: Any, transposed: bool = False, **facts: Any) -> dict[str, Any]:
        """Describe a tensor. `transposed` shows it in torch's layout."""
        index, shape = len(self._tensors), tuple(map(int, tensor.shape))
        self._tensors.append((tensor, transposed))
        facts |= {"index": index, "shape": shape[::-1] if transposed else shape, "dtype": dtype_name(tensor.dtype)}
        if index < _TENSORS_SENT_AT_ONCE and np.prod(shape) <= SENT_AT_ONCE:
            facts["data"] = self.read(index, 0, SENT_AT_ONCE)
        return facts

    def read(self, index: int, start: int, stop: int) -> tuple[str, bytes]:
        """As bytes: a pickled array does not load in every release of numpy."""
        piece = self._flat(index)[start:stop]
        return piece.dtype.str, piece.tobytes()

    def write(self, index: int, start: int, data: tuple[str, bytes]) -> None:
        flat, piece = self._flat(index), np.frombuffer(data[1], data[0])
        flat[start : start + piece.size] = piece
        if start + piece.size == flat.size:
            tensor, transposed = self._tensors[index]
            self._framework.overwrite(tensor, flat.reshape(tensor.shape[::-1]).T if transposed else flat)

    def _flat(self, index: int) -> np.ndarray:
        if self._open is None or self._open[0] != index:
            self._open = None
            tensor, transposed = self._tensors[index]
            array = self._framework.array_of(tensor)
            self._open = index, (array.T if transposed else array).reshape(-1)
        return self._open[1]
