"""Data sets with one folder for each class."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from PIL import Image

from ..._core.lazy import lazy_namespace
from .vision import VisionDataset, transformed

__all__ = ["DatasetFolder", "ImageFolder"]

IMG_EXTENSIONS = (".jpg", ".jpeg", ".png", ".ppm", ".bmp", ".pgm", ".tif", ".tiff", ".webp")
FileTest = Callable[[str], bool]


def has_file_allowed_extension(filename: str, extensions: Any) -> bool:
    return filename.lower().endswith(extensions if isinstance(extensions, str) else tuple(extensions))


def is_image_file(filename: str) -> bool:
    return has_file_allowed_extension(filename, IMG_EXTENSIONS)


def pil_loader(path: Any) -> Image.Image:
    with Image.open(path) as image:
        try:
            return image.convert("RGB")
        except OSError as error:
            raise OSError(f"{path} is damaged: {error}") from None


def default_loader(path: Any) -> Image.Image:
    return pil_loader(path)


def find_classes(directory: Any) -> tuple[list[str], dict[str, int]]:
    with os.scandir(directory) as entries:
        classes = sorted(entry.name for entry in entries if entry.is_dir())
    if not classes:
        raise FileNotFoundError(f"{directory} holds no folder, so it has no classes")
    return classes, {name: index for index, name in enumerate(classes)}


def make_dataset(
    directory: Any,
    class_to_idx: Mapping[str, int] | None = None,
    extensions: Any = None,
    is_valid_file: FileTest | None = None,
    allow_empty: bool = False,
) -> list[tuple[str, int]]:
    directory = os.path.expanduser(directory)
    indices = find_classes(directory)[1] if class_to_idx is None else class_to_idx
    if not indices or (extensions is None) == (is_valid_file is None):
        raise ValueError("expected at least one class, and either extensions or is_valid_file")
    accepts = is_valid_file or (lambda path: has_file_allowed_extension(path, extensions))
    samples = []
    for name in sorted(indices):
        home = os.path.join(directory, name)
        tree = sorted(os.walk(home, followlinks=True))
        paths = list(
            filter(accepts, (os.path.join(folder, file) for folder, _, files in tree for file in sorted(files)))
        )
        if not paths and not allow_empty:
            raise FileNotFoundError(f"{home} holds no valid file" + f" that ends in {extensions}" * bool(extensions))
        samples += [(path, indices[name]) for path in paths]
    return samples


class DatasetFolder(VisionDataset):
    def __init__(
        self,
        root: Any,
        loader: Callable[[str], Any],
        extensions: Any = None,
        transform: Any = None,
        target_transform: Any = None,
        is_valid_file: FileTest | None = None,
        allow_empty: bool = False,
    ) -> None:
        super().__init__(root, transform=transform, target_transform=target_transform)
        self.loader, self.extensions = loader, extensions
        self.classes, self.class_to_idx = self.find_classes(self.root)
        self.samples = self.make_dataset(
            self.root,
            class_to_idx=self.class_to_idx,
            extensions=extensions,
            is_valid_file=is_valid_file,
            allow_empty=allow_empty,
        )
        self.targets = [sample[1] for sample in self.samples]

    make_dataset = staticmethod(make_dataset)

    def find_classes(self, directory: Any) -> tuple[list[str], dict[str, int]]:
        return find_classes(directory)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        path, target = self.samples[index]
        return transformed(self, self.loader(path), target)

    def __len__(self) -> int:
        return len(self.samples)


class ImageFolder(DatasetFolder):
    def __init__(
        self,
        root: Any,
        transform: Any = None,
        target_transform: Any = None,
        loader: Callable[[str], Any] = default_loader,
        is_valid_file: FileTest | None = None,
        allow_empty: bool = False,
    ) -> None:
        extensions = None if is_valid_file else IMG_EXTENSIONS
        super().__init__(root, loader, extensions, transform, target_transform, is_valid_file, allow_empty)
        self.imgs = self.samples


__getattr__ = lazy_namespace(__name__)
