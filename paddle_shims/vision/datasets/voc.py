"""Pascal VOC."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import Any
from xml.etree import ElementTree

from PIL import Image

from ..._core.lazy import lazy_namespace
from .folder import pil_loader
from .utils import download_and_extract_archive, require_files, verify_str_arg
from .vision import VisionDataset

__all__ = ["VOCDetection", "VOCSegmentation"]

DATASET_YEAR_DICT = {
    key: {
        "url": f"https://thor.robots.ox.ac.uk/pascal/VOC/voc{key[:4]}/{filename}",
        "filename": filename,
        "md5": md5,
        "base_dir": "TrainVal/" * (key == "2011") + f"VOCdevkit/VOC{key[:4]}",
    }
    for key, filename, md5 in (
        ("2012", "VOCtrainval_11-May-2012.tar", "6cd6e144f989b92b3379bac3b3de84fd"),
        ("2011", "VOCtrainval_25-May-2011.tar", "6c3384ef61512963050cb5d687e5bf1e"),
        ("2010", "VOCtrainval_03-May-2010.tar", "da459979d0c395079b5c75ee67908abb"),
        ("2009", "VOCtrainval_11-May-2009.tar", "a3e00b113cfcfebf17e343f59da3caa1"),
        ("2008", "VOCtrainval_14-Jul-2008.tar", "2629fa636546599198acfcfbfcf1904a"),
        ("2007", "VOCtrainval_06-Nov-2007.tar", "c52e279531787c972589f7e41ab4ae64"),
        ("2007-test", "VOCtest_06-Nov-2007.tar", "b6e924de25625d8de591ea690078ad9f"),
    )
}


class _VOCBase(VisionDataset):
    _SPLITS_DIR: str
    _TARGET_DIR: str
    _TARGET_FILE_EXT: str

    def __init__(
        self,
        root: Any,
        year: str = "2012",
        image_set: str = "train",
        download: bool = False,
        transform: Any = None,
        target_transform: Any = None,
        transforms: Any = None,
    ) -> None:
        super().__init__(root, transforms, transform, target_transform)
        self.year = verify_str_arg(year, "year", [str(number) for number in range(2007, 2013)])
        self.image_set = verify_str_arg(
            image_set, "image_set", ["train", "trainval", "val", *["test"] * (year == "2007")]
        )
        release = DATASET_YEAR_DICT[f"{year}-test" if image_set == "test" else year]
        self.url, self.filename, self.md5 = release["url"], release["filename"], release["md5"]
        home = os.path.join(self.root, *release["base_dir"].split("/"))
        listing = os.path.join(home, "ImageSets", self._SPLITS_DIR, f"{image_set}.txt")
        if download and not os.path.isfile(listing):
            download_and_extract_archive(self.url, self.root, filename=self.filename, md5=self.md5)
        require_files([listing])
        with open(listing, encoding="utf-8") as file:
            names = [line.strip() for line in file]
        self.images = [os.path.join(home, "JPEGImages", f"{name}.jpg") for name in names]
        self.targets = [os.path.join(home, self._TARGET_DIR, name + self._TARGET_FILE_EXT) for name in names]

    def _read_target(self, path: str) -> Any:
        raise NotImplementedError

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        sample = pil_loader(self.images[index]), self._read_target(self.targets[index])
        return sample if self.transforms is None else tuple(self.transforms(*sample))

    def __len__(self) -> int:
        return len(self.images)


class VOCSegmentation(_VOCBase):
    _SPLITS_DIR, _TARGET_DIR, _TARGET_FILE_EXT = "Segmentation", "SegmentationClass", ".png"
    masks = property(lambda self: self.targets)

    def _read_target(self, path: str) -> Image.Image:
        return Image.open(path)


class VOCDetection(_VOCBase):
    _SPLITS_DIR, _TARGET_DIR, _TARGET_FILE_EXT = "Main", "Annotations", ".xml"
    annotations = property(lambda self: self.targets)

    def _read_target(self, path: str) -> dict[str, Any]:
        try:
            return self.parse_voc_xml(ElementTree.parse(path).getroot())
        except ElementTree.ParseError as error:
            raise RuntimeError(f"{path} is damaged: {error}") from None

    @staticmethod
    def parse_voc_xml(node: ElementTree.Element) -> dict[str, Any]:
        """A tag that is repeated gives a list, and so do an annotation's objects, however many they are."""
        if len(node) == 0:
            return {node.tag: node.text.strip()} if node.text else {}
        children = defaultdict(list)
        for child in node:
            for tag, content in VOCDetection.parse_voc_xml(child).items():
                children[tag].append(content)
        fields = {tag: items[0] if len(items) == 1 else items for tag, items in children.items()}
        return {node.tag: fields | {"object": children["object"]} if node.tag == "annotation" else fields}


__getattr__ = lazy_namespace(__name__)
