"""Transforms of an image's type and range."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor
from PIL import Image

from ..._core.dtypes import DType, cast
from . import functional
from ._base import Described, ImageTransform, Step

__all__ = ["ConvertImageDtype", "LinearTransformation", "Normalize", "PILToTensor", "ToPILImage", "ToTensor"]


class ToTensor(Described):
    def __call__(self, pic: Any) -> Tensor:
        return functional.to_tensor(pic)


class PILToTensor(Described):
    def __call__(self, pic: Image.Image) -> Tensor:
        return functional.pil_to_tensor(pic)


class ToPILImage(Described):
    def __init__(self, mode: str | None = None) -> None:
        self.mode = mode

    def __call__(self, pic: Any) -> Image.Image:
        return functional.to_pil_image(pic, self.mode)


class ConvertImageDtype(ImageTransform):
    def __init__(self, dtype: DType) -> None:
        super().__init__()
        self.dtype = dtype

    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.convert_image_dtype(img, self.dtype)


class Normalize(ImageTransform):
    def __init__(self, mean: Any, std: Any, inplace: bool = False) -> None:
        super().__init__()
        self.mean, self.std, self.inplace = mean, std, inplace

    def _step(self, img: Any) -> Step:
        return lambda img: self._functional.normalize(img, self.mean, self.std, self.inplace)


class LinearTransformation(ImageTransform):
    def __init__(self, transformation_matrix: Tensor, mean_vector: Tensor) -> None:
        super().__init__()
        if list(transformation_matrix.shape) != [len(mean_vector)] * 2:
            raise ValueError(f"a matrix {list(transformation_matrix.shape)} does not fit {len(mean_vector)} means")
        self.transformation_matrix, self.mean_vector = transformation_matrix, mean_vector

    def _step(self, img: Any) -> Step:
        return self._whitened

    def _whitened(self, img: Tensor) -> Tensor:
        centred = img.flatten(-3) - self.mean_vector
        return paddle.matmul(centred, cast(self.transformation_matrix, centred.dtype)).reshape(img.shape)
