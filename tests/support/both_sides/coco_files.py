"""Annotations for the images of `dataset_files`, and as much of `pycocotools` as the data sets call."""

import sys
from types import SimpleNamespace


class Index:
    def __init__(self, annotations):
        self.imgs, self.anns = annotations

    def loadImgs(self, image):
        return [self.imgs[image]]

    def getAnnIds(self, image):
        return [place for place, entry in enumerate(self.anns) if entry["image_id"] == image]

    def loadAnns(self, places):
        return [self.anns[place] for place in places]


def annotations():
    sys.modules["pycocotools"] = sys.modules["pycocotools.coco"] = SimpleNamespace(COCO=Index)
    images = {9: {"file_name": "photos/dog/b.png"}, 4: {"file_name": "photos/cat/z.png"}}
    return images, [{"image_id": 9, "caption": text, "bbox": [0, 1, 2, 3]} for text in "ab"]
