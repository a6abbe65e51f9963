"""MS COCO. As in torchvision, `pycocotools` reads the annotations, and programs use its object as `coco`."""

from __future__ import annotations

import os
from typing import Any

from PIL import Image

from ..._core.lazy import lazy_namespace
from .vision import VisionDataset

__all__ = ["CocoCaptions", "CocoDetection"]


class CocoDetection(VisionDataset):
    def __init__(
        self, root: Any, annFile: Any, transform: Any = None, target_transform: Any = None, transforms: Any = None
    ) -> None:
        from pycocotools.coco import COCO  # type: ignore[import-untyped]

        super().__init__(root, transforms, transform, target_transform)
        self.coco = COCO(annFile)
        self.ids = sorted(self.coco.imgs)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        if not isinstance(index, int):
            raise ValueError(f"the index of a sample is an int, not {type(index).__name__}")
        sample = self._load_image(self.ids[index]), self._load_target(self.ids[index])
        return sample if self.transforms is None else tuple(self.transforms(*sample))

    # Subclasses override these two.
    def _load_image(self, id: int) -> Image.Image:
        return Image.open(os.path.join(self.root, self.coco.loadImgs(id)[0]["file_name"])).convert("RGB")

    def _load_target(self, id: int) -> list[Any]:
        return list(self.coco.loadAnns(self.coco.getAnnIds(id)))


class CocoCaptions(CocoDetection):
    def _load_target(self, id: int) -> list[Any]:
        return [annotation["caption"] for annotation in super()._load_target(id)]


__getattr__ = lazy_namespace(__name__)
