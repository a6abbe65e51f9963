"""Transforms of an image's type, range and channels."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle
from PIL import Image

from ...._core.dtypes import DType
from ...._core.tensors import TENSOR_TYPES
from .. import _draws
from .._base import Step
from . import functional
from ._base import Stepwise, Transform
from ._samples import is_pure_tensor

__all__ = [
    *("RGB", "ConvertImageDtype", "GaussianNoise", "PILToTensor", "RandomChannelPermutation", "ToDtype", "ToImage"),
    *("ToPILImage", "ToPureTensor", "ToTensor"),
]


class ToTensor(Transform):
    _transformed_types = (Image.Image, np.ndarray)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.to_tensor(inpt)


class PILToTensor(Transform):
    _transformed_types = (Image.Image,)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.pil_to_tensor(inpt)


class ToImage(Transform):
    _transformed_types = (*TENSOR_TYPES, Image.Image, np.ndarray)

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.to_image(inpt)


class ToPILImage(Transform):
    _transformed_types = (*TENSOR_TYPES, np.ndarray)

    def __init__(self, mode: str | None = None) -> None:
        super().__init__()
        self.mode = mode

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.to_pil_image(inpt, self.mode)


class ToPureTensor(Transform):
    _transformed_types = TENSOR_TYPES

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return inpt.reshape(inpt.shape)


class ToDtype(Transform):
    _transformed_types = TENSOR_TYPES

    def __init__(self, dtype: Any, scale: bool = False) -> None:
        super().__init__()
        self.dtype, self.scale = dtype, scale

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        dtype = self.dtype
        if isinstance(dtype, dict):
            kinds = [kind for kind in dtype if kind != "others" and is_pure_tensor(inpt)]
            dtype = dtype[next((kind for kind in kinds if isinstance(inpt, kind)), "others")]
        return inpt if dtype is None else functional.to_dtype(inpt, dtype, self.scale)


class ConvertImageDtype(ToDtype):
    def __init__(self, dtype: DType = paddle.float32) -> None:
        super().__init__(dtype, scale=True)


class RGB(Transform):
    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.grayscale_to_rgb(inpt)


class RandomChannelPermutation(Stepwise):
    def _step(self, img: Any) -> Step:
        order = _draws.order(functional.get_num_channels(img)).tolist()
        return lambda img: functional.permute_channels(img, order)


class GaussianNoise(Transform):
    def __init__(self, mean: float = 0.0, sigma: float = 0.1, clip: bool = True) -> None:
        super().__init__()
        self.mean, self.sigma, self.clip = mean, sigma, clip

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return functional.gaussian_noise(inpt, self.mean, self.sigma, self.clip)
