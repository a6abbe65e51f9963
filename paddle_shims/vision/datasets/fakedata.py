"""Images of noise."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._core.lazy import lazy_namespace
from ..._core.random import Generator
from ..._ops import sampling
from ..transforms.functional import to_pil_image
from .vision import VisionDataset, transformed

__all__ = ["FakeData"]


class FakeData(VisionDataset):
    """A sample depends only on its index, and drawing it leaves the global generator as it was."""

    def __init__(
        self,
        size: int = 1000,
        image_size: Sequence[int] = (3, 224, 224),
        num_classes: int = 10,
        transform: Any = None,
        target_transform: Any = None,
        random_offset: int = 0,
    ) -> None:
        super().__init__(transform=transform, target_transform=target_transform)
        self.size, self.image_size, self.num_classes, self.random_offset = size, image_size, num_classes, random_offset

    def __getitem__(self, index: int) -> tuple[Any, int]:
        if index >= len(self):
            raise IndexError(f"the index {index} is beyond the {len(self)} samples")
        options = {"generator": Generator().manual_seed(index + self.random_offset), "device": "cpu"}
        pixels = sampling.randn(self.image_size, **options)
        label = sampling.randint(self.num_classes, [1], **options)[0]
        image, target = transformed(self, to_pil_image(pixels), label)
        return image, target.item()

    def __len__(self) -> int:
        return self.size


__getattr__ = lazy_namespace(__name__)
