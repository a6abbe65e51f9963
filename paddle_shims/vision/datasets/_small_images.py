"""SVHN and STL-10, whose images are kept as arrays with the channels first."""

from __future__ import annotations

import importlib
import os
from typing import Any

import numpy as np
from PIL import Image

from .utils import download_and_extract_archive, download_url, require_files, verify_str_arg
from .vision import VisionDataset, transformed

__all__ = ["STL10", "SVHN"]

_STL_SIDE = 96


def read_matlab(path: Any, *names: str) -> list[np.ndarray]:
    """As torchvision does, this needs SciPy."""
    reader = importlib.import_module("scipy.io")
    try:
        content = reader.loadmat(os.fspath(path))
        return [content[name] for name in names]
    except (reader.matlab.MatReadError, OSError, LookupError, ValueError) as error:
        raise RuntimeError(f"{path} is damaged: {error!r}") from None


class _Arrays(VisionDataset):
    data: np.ndarray
    labels: np.ndarray
    split: str

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        return transformed(self, Image.fromarray(self.data[index].transpose(1, 2, 0)), int(self.labels[index]))

    def __len__(self) -> int:
        return len(self.data)

    def extra_repr(self) -> str:
        return f"Split: {self.split}"


class SVHN(_Arrays):
    split_list = {
        split: [f"http://ufldl.stanford.edu/housenumbers/{split}_32x32.mat", f"{split}_32x32.mat", md5]
        for split, md5 in (
            ("train", "e26dedcc434d2e4c54c9b2d4a06d8373"),
            ("test", "eb5a983be6a315427106f1b164d9cef3"),
            ("extra", "a93ce644f1a588dc4d68dda5feec44a7"),
        )
    }

    def __init__(
        self,
        root: Any,
        split: str = "train",
        transform: Any = None,
        target_transform: Any = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.split = verify_str_arg(split, "split", self.split_list)
        self.url, self.filename, self.file_md5 = self.split_list[split]
        if download:
            self.download()
        require_files([path := os.path.join(self.root, self.filename)])
        images, digits = read_matlab(path, "X", "y")
        self.data, self.labels = images.transpose(3, 2, 0, 1), digits.astype("int64").ravel() % 10  # 0 is stored as 10

    def download(self) -> None:
        if not os.path.isfile(os.path.join(self.root, self.filename)):
            download_url(self.url, self.root, self.filename, self.file_md5)


class STL10(_Arrays):
    base_folder, filename = "stl10_binary", "stl10_binary.tar.gz"
    url, tgz_md5 = f"http://ai.stanford.edu/~acoates/stl10/{filename}", "91f7769df0f17e558f3565bffb0c7dfb"
    splits = ("train", "train+unlabeled", "unlabeled", "test")

    def __init__(
        self,
        root: Any,
        split: str = "train",
        folds: int | None = None,
        transform: Any = None,
        target_transform: Any = None,
        download: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        if folds not in (None, *range(10)):
            raise ValueError(f"folds must be None or a number below 10, not {folds}")
        self.split, self.folds = verify_str_arg(split, "split", self.splits), folds
        if download:
            self.download()
        require_files(self._files())
        images, labels = zip(*map(self._part, split.split("+")), strict=True)
        self.data, self.labels = np.concatenate(images), np.concatenate(labels)
        if os.path.isfile(names := self._path("class_names.txt")):
            self.classes = _lines(names)

    def _path(self, name: str) -> str:
        return os.path.join(self.root, self.base_folder, name)

    def _files(self) -> list[str]:
        return [self._path(f"{part}_X.bin") for part in self.split.split("+")]

    def _part(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        pixels = np.fromfile(path := self._path(f"{name}_X.bin"), np.uint8)
        if pixels.size % (3 * _STL_SIDE**2):
            raise RuntimeError(f"{path} is damaged: it ends within an image")
        images = pixels.reshape(-1, 3, _STL_SIDE, _STL_SIDE).swapaxes(2, 3)
        if name == "unlabeled":
            return images, np.full(len(images), -1)
        labels = np.fromfile(self._path(f"{name}_y.bin"), np.uint8) - 1
        if name == "test" or self.folds is None:
            return images, labels
        fold = list(map(int, _lines(self._path("fold_indices.txt"))[self.folds].split()))
        return images[fold], labels[fold]

    def download(self) -> None:
        if not all(map(os.path.isfile, self._files())):
            download_and_extract_archive(self.url, self.root, filename=self.filename, md5=self.tgz_md5)


def _lines(path: str) -> list[str]:
    with open(path, encoding="utf-8") as file:
        return file.read().splitlines()
