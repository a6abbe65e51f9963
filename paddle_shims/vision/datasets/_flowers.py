"""Oxford 102 Flowers."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ._small_images import read_matlab
from .folder import default_loader
from .utils import download_and_extract_archive, download_url, require_files, verify_str_arg
from .vision import VisionDataset, transformed

__all__ = ["Flowers102"]


class Flowers102(VisionDataset):
    _download_url_prefix = "https://www.robots.ox.ac.uk/~vgg/data/flowers/102/"
    _file_dict = {
        "image": ("102flowers.tgz", "52808999861908f626f3c1f4e79d11fa"),
        "label": ("imagelabels.mat", "e0620be6f572b9609742df49c70aed4d"),
        "setid": ("setid.mat", "a5357ecc9cb78c4bef273ce3793fc85c"),
    }
    _splits_map = {"train": "trnid", "val": "valid", "test": "tstid"}

    def __init__(
        self,
        root: Any,
        split: str = "train",
        transform: Any = None,
        target_transform: Any = None,
        download: bool = False,
        loader: Any = default_loader,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self._split, self.loader = verify_str_arg(split, "split", self._splits_map), loader
        self._base_folder = Path(self.root, "flowers-102")
        self._images_folder = self._base_folder / "jpg"
        if download:
            self.download()
        label_file, split_file = (self._base_folder / self._file_dict[kind][0] for kind in ("label", "setid"))
        require_files([self._images_folder, label_file, split_file])
        labels = read_matlab(label_file, "labels")[0].ravel().tolist()
        numbers = read_matlab(split_file, self._splits_map[split])[0].ravel().tolist()  # both count from 1
        self._labels = [labels[number - 1] - 1 for number in numbers]
        self._image_files = [self._images_folder / f"image_{number:05d}.jpg" for number in numbers]

    def download(self) -> None:
        for kind, (name, md5) in self._file_dict.items():
            if not (self._images_folder if kind == "image" else self._base_folder / name).exists():
                fetch = download_and_extract_archive if kind == "image" else download_url
                fetch(self._download_url_prefix + name, self._base_folder, md5=md5)

    def __getitem__(self, idx: int) -> tuple[Any, Any]:
        return transformed(self, self.loader(self._image_files[idx]), self._labels[idx])

    def __len__(self) -> int:
        return len(self._image_files)

    def extra_repr(self) -> str:
        return f"split={self._split}"
