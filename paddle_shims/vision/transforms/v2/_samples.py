"""Finding the images in a sample.

torchvision tells an image from other tensors by its class. Here it is a tensor with an attribute, which operators
lose just as they lose that class.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from paddle import Tensor
from PIL import Image

from ...._core.tensors import is_tensor


def is_image(value: Any) -> bool:
    return isinstance(value, Image.Image) or getattr(value, "_is_image", False) is True


def as_image(tensor: Tensor) -> Tensor:
    tensor._is_image = True
    return tensor


def is_pure_tensor(inpt: Any) -> bool:
    return is_tensor(inpt) and not is_image(inpt)


def mapped(function: Callable[[Any], Any], sample: Any) -> Any:
    """The same nest of lists, tuples and dicts, with a function applied to each leaf."""
    if isinstance(sample, dict):
        result = sample.copy()
        result.update((key, mapped(function, value)) for key, value in sample.items())
        return result
    if type(sample) in (list, tuple) or hasattr(sample, "_make"):
        return getattr(sample, "_make", type(sample))([mapped(function, item) for item in sample])
    return function(sample)


def leaves(sample: Any) -> list[Any]:
    found: list[Any] = []
    mapped(found.append, sample)
    return found
