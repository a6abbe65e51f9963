"""Data that a small model learns in seconds."""

from __future__ import annotations

import struct
from pathlib import Path

import numpy as np
from PIL import Image


def chain(length: int, symbols: int, seed: int) -> np.ndarray:
    """Each symbol has two equally likely successors, so no model gets a loss below ln 2."""
    choices, sequence = np.random.default_rng(seed).integers(0, 2, length), np.zeros(length, np.int64)
    for index in range(1, length):
        sequence[index] = (3 * sequence[index - 1] + 1 + choices[index]) % symbols
    return sequence


def write_digits(folder: Path, numbers: np.random.Generator) -> None:
    """Files in MNIST's format: a noisy pattern for each class."""
    folder.mkdir(parents=True)
    patterns = numbers.random((10, 28, 28)) < 0.2
    for part, count in (("train", 1536), ("t10k", 256)):
        labels = numbers.integers(10, size=count).astype(np.uint8)
        images = (patterns[labels] * numbers.integers(256, size=(count, 28, 28))).astype(np.uint8)
        (folder / f"{part}-images-idx3-ubyte").write_bytes(struct.pack(">4i", 2051, count, 28, 28) + images.tobytes())
        (folder / f"{part}-labels-idx1-ubyte").write_bytes(struct.pack(">2i", 2049, count) + labels.tobytes())


def write_squares(path: Path, size: int, numbers: np.random.Generator) -> list[tuple[int, int, int, int]]:
    """A red and a green square on noise. Returns the class, left, top and side of each."""
    pixels, squares = numbers.integers(64, size=(size, size, 3), dtype=np.uint8), []
    for colour in range(2):
        side = int(numbers.integers(size // 4, size // 2))
        left, top = colour * (size - side), int(numbers.integers(size - side))
        pixels[top : top + side, left : left + side, colour] = 255
        squares.append((colour, left, top, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)
    return squares
