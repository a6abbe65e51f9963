"""Compare what `observe.plain` saw on torch with what it saw on Paddle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .observe import TAG

# Relative and absolute tolerance by dtype: room for another order of summation, and no more.
TOLERANCES = {
    "float64": (1e-7, 1e-9),
    "complex128": (1e-7, 1e-9),
    "float16": (2e-3, 1e-3),
    "bfloat16": (1.6e-2, 1e-2),
}
SINGLE_PRECISION = (1e-4, 1e-5)


@dataclass(frozen=True)
class Comparison:
    """`values=False` compares all but the numbers, as random results need."""

    values: bool = True
    rtol: float | None = None
    atol: float | None = None

    def difference(self, wanted: Any, got: Any, where: str = "result") -> str | None:
        """The first way in which `got` is not `wanted`, or None."""
        if _kind(wanted) != _kind(got):
            return f"{where} is a {_kind(got)}, but a {_kind(wanted)} on torch"
        if isinstance(wanted, dict) and "data" in wanted:
            return self._array_difference(wanted, got, where)
        if isinstance(wanted, dict) and "items" in wanted:
            keys, got_keys = ([key for key, _ in side["items"]] for side in (wanted, got))
            if keys != got_keys:
                return f"{where} has the keys {got_keys}, but {keys} on torch"
            return self._first(
                [(a, b, f"{where}[{key!r}]") for (key, a), (_, b) in zip(wanted["items"], got["items"], strict=True)]
            )
        if isinstance(wanted, list | tuple):
            if len(wanted) != len(got):
                return f"{where} has {len(got)} items, but {len(wanted)} on torch"
            return self._first(
                [(a, b, f"{where}[{index}]") for index, (a, b) in enumerate(zip(wanted, got, strict=True))]
            )
        if wanted == got or (not self.values and isinstance(wanted, int | float | complex)):
            return None
        if isinstance(wanted, float | complex) and self.close(np.array(wanted), np.array(got), "float32").all():
            return None
        return f"{where} has the value {got!r}, but {wanted!r} on torch"

    def close(self, wanted: np.ndarray, got: np.ndarray, dtype: str) -> np.ndarray:
        """Which elements agree."""
        if wanted.dtype.kind not in "fc":
            return np.asarray(wanted == got)
        rtol, atol = self.tolerances(dtype)
        return np.asarray(np.isclose(got, wanted, rtol=rtol, atol=atol, equal_nan=True))

    def tolerances(self, dtype: str) -> tuple[float, float]:
        """Relative and absolute."""
        rtol, atol = TOLERANCES.get(dtype, SINGLE_PRECISION)
        return (rtol if self.rtol is None else self.rtol), (atol if self.atol is None else self.atol)

    def _first(self, pairs: list[tuple[Any, Any, str]]) -> str | None:
        return next(filter(None, (self.difference(*pair) for pair in pairs)), None)

    def _array_difference(self, wanted: dict[str, Any], got: dict[str, Any], where: str) -> str | None:
        wanted, got = ({**side, "shape": side["data"].shape} for side in (wanted, got))
        if difference := form_difference(wanted, got, where):
            return difference
        if not self.values or (agrees := self.close(wanted["data"], got["data"], wanted["dtype"])).all():
            return None
        index = tuple(map(int, np.argwhere(~agrees)[0]))
        count = f"{int((~agrees).sum())} of {agrees.size} differ"
        return f"{where} has the value {got['data'][index]} at {index}, but {wanted['data'][index]} on torch ({count})"


def form_difference(wanted: dict[str, Any], got: dict[str, Any], where: str) -> str | None:
    """How two tensors differ in anything but their numbers."""
    if wanted["shape"] != got["shape"]:
        return f"{where} has the shape {got['shape']}, but {wanted['shape']} on torch"
    for field in ("dtype", "requires_grad"):
        if wanted.get(field) != got.get(field):
            return f"{where} has {field} {got[field]}, but {wanted[field]} on torch"
    return None


def _kind(value: Any) -> str:
    return str(value[TAG]) if isinstance(value, dict) else type(value).__name__
