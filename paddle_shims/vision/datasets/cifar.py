"""CIFAR-10 and CIFAR-100."""

from __future__ import annotations

import os
import pickle
import warnings
from typing import Any

import numpy as np
from PIL import Image

from ..._core.lazy import lazy_namespace
from .utils import check_integrity, download_and_extract_archive, require_files
from .vision import VisionDataset, transformed

__all__ = ["CIFAR10", "CIFAR100"]

_ARRAY_PARTS = {"_reconstruct", "_frombuffer", "ndarray", "dtype", "scalar"}


class _ArrayUnpickler(pickle.Unpickler):
    """Builds arrays and Python's containers only, since a batch is read even if its checksum is another."""

    def find_class(self, module: str, name: str) -> Any:
        if (module.partition(".")[0] == "numpy" and name in _ARRAY_PARTS) or (module, name) == ("_codecs", "encode"):
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"it refers to {module}.{name}")


def _read(path: str, md5: str | None, *keys: tuple[str, ...]) -> list[Any]:
    """For each tuple of keys, the entry under the first that the file has."""
    try:
        with open(path, "rb") as file:
            content = _ArrayUnpickler(file, encoding="latin1").load()
        entries = [content[next(filter(content.__contains__, names), names[0])] for names in keys]
    except (pickle.UnpicklingError, EOFError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise RuntimeError(f"{path} is damaged ({error!r}); delete it, and pass download=True") from None
    if not check_integrity(path, md5):
        warnings.warn(f"{path} is not the published file: its MD5 sum is not {md5}", stacklevel=3)
    return entries


class CIFAR10(VisionDataset):
    base_folder, filename = "cifar-10-batches-py", "cifar-10-python.tar.gz"
    url, tgz_md5 = f"https://www.cs.toronto.edu/~kriz/{filename}", "c58f30108f718f92721af3b95e74349a"
    train_list = [
        ["data_batch_1", "c99cafc152244af753f735de768cd75f"],
        ["data_batch_2", "d4bba439e000b95fd0a9bffe97cbabec"],
        ["data_batch_3", "54ebc095f3ab1f0389bbae665268c751"],
        ["data_batch_4", "634d18415352ddfa80567beed471001a"],
        ["data_batch_5", "482c414d41f54cd18b22e5b47cb7c3cb"],
    ]
    test_list = [["test_batch", "40351d587109b95175f43aff81a1287e"]]
    meta = {"filename": "batches.meta", "key": "label_names", "md5": "5ff9c542aee3614f3951f8cda6e48888"}

    def __init__(
        self, root: Any, train: bool = True, transform: Any = None, target_transform: Any = None, download: bool = False
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.train = train
        if download:
            self.download()
        require_files(self._files())
        rows, self.targets = [], []
        for name, md5 in self.train_list if train else self.test_list:
            pixels, labels = _read(self._path(name), md5, ("data",), ("labels", "fine_labels"))
            rows.append(pixels)
            self.targets.extend(labels)
        self.data = np.concatenate(rows).reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
        self._load_meta()

    def _path(self, name: str) -> str:
        return os.path.join(self.root, self.base_folder, name)

    def _files(self) -> list[str]:
        names = [name for name, _ in (*self.train_list, *self.test_list)]
        return [self._path(name) for name in (*names, self.meta["filename"])]

    def _load_meta(self) -> None:
        [self.classes] = _read(self._path(self.meta["filename"]), self.meta["md5"], (self.meta["key"],))
        self.class_to_idx = {name: index for index, name in enumerate(self.classes)}

    def _check_integrity(self) -> bool:
        return all(map(os.path.isfile, self._files()))

    def download(self) -> None:
        if not self._check_integrity():
            download_and_extract_archive(self.url, self.root, filename=self.filename, md5=self.tgz_md5)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        return transformed(self, Image.fromarray(self.data[index]), self.targets[index])

    def __len__(self) -> int:
        return len(self.data)

    def extra_repr(self) -> str:
        return f"Split: {'Train' if self.train else 'Test'}"


class CIFAR100(CIFAR10):
    base_folder, filename = "cifar-100-python", "cifar-100-python.tar.gz"
    url, tgz_md5 = f"https://www.cs.toronto.edu/~kriz/{filename}", "eb9058c3a382ffc7106e4002c42a8d85"
    train_list = [["train", "16019d7e3df5f24257cddd939b257f8d"]]
    test_list = [["test", "f0ef6b0ae62326f3e7ffdfab6717acfc"]]
    meta = {"filename": "meta", "key": "fine_label_names", "md5": "7973b15100ade9c7d40fb424638fde48"}


__getattr__ = lazy_namespace(__name__)
