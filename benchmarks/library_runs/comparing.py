"""Holding a job's result on Paddle to that on torch."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

TOLERANCE = 1e-4
IN_BFLOAT16 = 2**-7  # its rounding, for entries whose names end with "in bfloat16"


@dataclass
class Comparison:
    agreeing: int = 0
    largest: float = 0  # in float32; relative to the largest number of its array, where that is above 1
    faults: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, expected: dict[str, Any], actual: dict[str, Any]) -> Comparison:
        comparison = cls()
        for name, value in expected.items():
            before = len(comparison.faults)
            comparison._compare(name, value, actual.get(name))
            comparison.agreeing += len(comparison.faults) == before
            del comparison.faults[before + 2 :]  # the first ones tell enough
        return comparison

    def _compare(self, name: str, expected: Any, actual: Any) -> None:
        if isinstance(expected, dict) and "error" in expected:
            self.faults.append(f"{name} fails on torch: {expected['error'][-300:]}")
        elif isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
            for key, value in expected.items():
                self._compare(f"{name}: {key}", value, actual[key])
        elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
            for pair in zip(expected, actual, strict=True):
                self._compare(name, *pair)
        elif _are_floats(expected) and _are_floats(actual) and np.shape(expected) == np.shape(actual):
            self._compare_floats(name, np.asarray(expected), np.asarray(actual))
        elif type(expected) is not type(actual) or not _are_equal(expected, actual):
            self.faults.append(f"{name}: torch {str(expected)[:200]}, Paddle {str(actual)[-600:]}")

    def _compare_floats(self, name: str, expected: np.ndarray, actual: np.ndarray) -> None:
        is_finite = np.isfinite(expected)
        scale = np.abs(expected[is_finite]).max(initial=1)
        difference = np.abs(expected[is_finite] - actual[is_finite]).max(initial=0) / scale
        is_half = name.endswith("in bfloat16")
        self.largest = self.largest if is_half else max(self.largest, difference)
        is_near = difference <= (IN_BFLOAT16 if is_half else TOLERANCE)
        if not is_near or not np.array_equal(expected[~is_finite], actual[~is_finite], equal_nan=True):
            self.faults.append(f"{name}: differs by {difference:.1e}")


def _are_floats(value: Any) -> bool:
    return isinstance(value, float | np.ndarray | np.generic) and np.asarray(value).dtype.kind in "fc"


def _are_equal(expected: Any, actual: Any) -> bool:
    if isinstance(expected, np.ndarray):
        return expected.dtype == actual.dtype and np.array_equal(expected, actual)
    return not isinstance(expected, dict | list) and bool(expected == actual)
