"""Images that are the same on both frameworks, and what tests observe of them. Importing this readies torchvision."""

import enum
import os

import numpy as np
from PIL import Image
from samples import ON_TORCH, array

if ON_TORCH:
    import vision_kernels

    vision_kernels.import_torchvision()


def pixels(height=9, width=12, channels=3, seed=0):
    return np.random.RandomState(seed).randint(0, 256, (height, width, channels)).astype("uint8")


def picture(mode="RGB", height=9, width=12, seed=0):
    return Image.fromarray(pixels(height, width, 4 if mode == "RGBA" else 3, seed)).convert(mode)


def octets(*shape, seed=0):
    """An image of uint8."""
    return array(np.random.RandomState(seed).randint(0, 256, shape or (3, 9, 12)).astype("uint8"))


def seen(value):
    """The value, with what cannot be compared as it is turned into plain data."""
    if isinstance(value, Image.Image):
        return value.mode, np.asarray(value).astype("float64"), value.getpalette()
    if isinstance(value, dict):
        return {key: seen(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(seen, value))
    return str(value) if isinstance(value, enum.Enum | os.PathLike) else value


def settings(transform):
    """The public attributes of a transform that hold plain data."""
    plain = (int, float, str, list, tuple, enum.Enum, type(None))
    kept = {name: value for name, value in vars(transform).items() if isinstance(value, plain)}
    return {name: seen(kept[name]) for name in sorted(kept) if not name.startswith("_") and name != "training"}


def draws(draw, count=300):
    """A row for each call of `draw`, with all the numbers that it gave."""
    return np.array([np.hstack([np.ravel(np.asarray(part, "float64")) for part in draw()]) for _ in range(count)])
