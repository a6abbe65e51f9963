"""Data that a small model learns in seconds."""

from __future__ import annotations

import numpy as np


def chain(length: int, symbols: int, seed: int) -> np.ndarray:
    """Each symbol has two equally likely successors, so no model gets a loss below ln 2."""
    choices, sequence = np.random.default_rng(seed).integers(0, 2, length), np.zeros(length, np.int64)
    for index in range(1, length):
        sequence[index] = (3 * sequence[index - 1] + 1 + choices[index]) % symbols
    return sequence
