"""MNIST and the data sets in its format."""

from __future__ import annotations

import math
import os
import string
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import Tensor
from PIL import Image

from ..._core.lazy import lazy_namespace
from ...serialization._loading import load
from .utils import download_and_extract_archive, extract_archive, require_files, verify_str_arg
from .vision import VisionDataset, transformed

__all__ = ["EMNIST", "KMNIST", "MNIST", "FashionMNIST"]

_UNSIGNED_BYTES = b"\0\0\x08"


def _read_idx(path: Any, rank: int) -> np.ndarray:
    data, start = Path(path).read_bytes(), 4 + 4 * rank
    if len(data) < start or data[:4] != _UNSIGNED_BYTES + bytes([rank]):
        raise RuntimeError(f"{path} is no IDX file of bytes with {rank} dimensions")
    shape = np.frombuffer(data, ">u4", rank, 4).tolist()
    if len(data) - start != math.prod(shape):
        raise RuntimeError(f"{path} is damaged: it holds {len(data) - start} bytes for the shape {shape}")
    return np.frombuffer(data, np.uint8, offset=start).reshape(shape)


def _on_cpu(array: np.ndarray) -> Tensor:
    """A loader's workers cannot read a GPU."""
    return paddle.to_tensor(array, place=paddle.CPUPlace())


def read_image_file(path: Any) -> Tensor:
    return _on_cpu(_read_idx(path, 3))


def read_label_file(path: Any) -> Tensor:
    return _on_cpu(_read_idx(path, 1).astype("int64"))


def _resources(*sums: str) -> list[tuple[str, str]]:
    names = [f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k") for kind in ("images-idx3", "labels-idx1")]
    return list(zip(names, sums, strict=True))


class MNIST(VisionDataset):
    mirrors = ["https://ossci-datasets.s3.amazonaws.com/mnist/"]
    resources = _resources(
        *("f68b3c2dcbeaaa9fbdd348bbdeb94873", "d53e105ee54ea40749a09fcbcd1e9432"),
        *("9fb629c4189551a2d022fa330f9573f3", "ec29112dd5afa0611ce80d1b7f02629c"),
    )
    training_file, test_file = "training.pt", "test.pt"
    classes = [
        f"{digit} - {word}"
        for digit, word in enumerate(("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"))
    ]
    train_data = test_data = property(lambda self: self.data)
    train_labels = test_labels = property(lambda self: self.targets)

    def __init__(
        self, root: Any, train: bool = True, transform: Any = None, target_transform: Any = None, download: bool = False
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.train = train
        # Before torchvision 0.9, the raw files were turned into checkpoints.
        processed = [os.path.join(self.processed_folder, name) for name in (self.training_file, self.test_file)]
        if all(map(os.path.isfile, processed)):
            self.data, self.targets = load(processed[not train], weights_only=True)
            return
        if download:
            self.download()
        require_files(self._files())
        self.data, self.targets = self._load_data()

    @property
    def raw_folder(self) -> str:
        return os.path.join(self.root, type(self).__name__, "raw")

    @property
    def processed_folder(self) -> str:
        return os.path.join(self.root, type(self).__name__, "processed")

    @property
    def class_to_idx(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.classes)}

    def _prefix(self) -> str:
        return "train" if self.train else "t10k"

    def _files(self) -> list[str]:
        return [
            os.path.join(self.raw_folder, f"{self._prefix()}-{kind}-ubyte") for kind in ("images-idx3", "labels-idx1")
        ]

    def _load_data(self) -> tuple[Tensor, Tensor]:
        images, labels = self._files()
        return read_image_file(images), read_label_file(labels)

    def _check_exists(self) -> bool:
        return all(map(os.path.isfile, self._files()))

    def download(self) -> None:
        for name, md5 in self.resources:
            if not os.path.isfile(os.path.join(self.raw_folder, name.removesuffix(".gz"))):
                self._fetch(name, md5)

    def _fetch(self, name: str, md5: str) -> None:
        failures = []
        for mirror in self.mirrors:
            try:
                return download_and_extract_archive(mirror + name, self.raw_folder, filename=name, md5=md5)
            except OSError as error:
                failures.append(f"{mirror}{name}: {error}")
        raise RuntimeError(f"cannot download {name} to {self.raw_folder}: {'; '.join(failures)}")

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        pixels = self.data[index]
        return transformed(self, Image.fromarray(pixels.numpy()), int(self.targets[index]))

    def __len__(self) -> int:
        return len(self.data)

    def extra_repr(self) -> str:
        return f"Split: {'Train' if self.train else 'Test'}"


class FashionMNIST(MNIST):
    mirrors = ["http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"]
    resources = _resources(
        *("8d4fb7e6c68d591d4c3dfef9ec88bf0d", "25c81989df183df01b3e8a0aad5dffbe"),
        *("bef4ecab320f06d8554ea6380940ec79", "bb300cfdad3c16e7a12a480ee83cd310"),
    )
    classes = ["T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"]


class KMNIST(MNIST):
    mirrors = ["http://codh.rois.ac.jp/kmnist/dataset/kmnist/"]
    resources = _resources(
        *("bdb82020997e1d708af4cf47b453dcf7", "e144d726b3acfaa3e44228e80efcd344"),
        *("5c965bf0a639b31b8f53240b1b52f4d7", "7320c461ea6c1c855c0b718fb2a4b134"),
    )
    classes = ["o", "ki", "su", "tsu", "na", "ha", "ma", "ya", "re", "wo"]


_CHARACTERS = sorted(string.digits + string.ascii_letters)
_DISTINCT_CHARACTERS = [character for character in _CHARACTERS if character not in "cijklmopsuvwxyz"]


class EMNIST(MNIST):
    url = "https://biometrics.nist.gov/cs_links/EMNIST/gzip.zip"
    md5 = "58c8d27c78d21e728a6bc7b3cc06412e"
    classes_split_dict = {
        "byclass": _CHARACTERS,
        "bymerge": _DISTINCT_CHARACTERS,
        "balanced": _DISTINCT_CHARACTERS,
        "letters": ["N/A", *string.ascii_lowercase],
        "digits": list(string.digits),
        "mnist": list(string.digits),
    }
    splits = tuple(classes_split_dict)

    def __init__(self, root: Any, split: str, **kwargs: Any) -> None:
        self.split = verify_str_arg(split, "split", self.splits)
        self.training_file, self.test_file = f"training_{split}.pt", f"test_{split}.pt"
        self.classes = self.classes_split_dict[split]
        super().__init__(root, **kwargs)

    def _prefix(self) -> str:
        return f"emnist-{self.split}-{'train' if self.train else 'test'}"

    def download(self) -> None:
        if not self._check_exists():
            download_and_extract_archive(self.url, self.raw_folder, md5=self.md5)
            for archive in Path(self.raw_folder, "gzip").glob("*.gz"):
                extract_archive(archive, self.raw_folder, remove_finished=True)


__getattr__ = lazy_namespace(__name__)
