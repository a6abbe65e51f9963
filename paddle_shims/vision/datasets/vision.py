"""The base of the data sets."""

from __future__ import annotations

import os
from typing import Any

from ..._core.lazy import lazy_namespace
from ...utils.data import Dataset

__all__ = ["VisionDataset"]


class StandardTransform:
    def __init__(self, transform: Any = None, target_transform: Any = None) -> None:
        self.transform, self.target_transform = transform, target_transform

    def __call__(self, input: Any, target: Any) -> tuple[Any, Any]:
        return transformed(self, input, target)

    def __repr__(self) -> str:
        parts = (("Transform", self.transform), ("Target transform", self.target_transform))
        lines = [f"{title}: {part!r}".replace("\n", "\n  " + " " * len(title)) for title, part in parts if part]
        return "\n".join(["StandardTransform", *lines])


def transformed(owner: Any, input: Any, target: Any) -> tuple[Any, Any]:
    """A sample after the `transform` and `target_transform` that the owner has now."""
    input = input if owner.transform is None else owner.transform(input)
    return input, target if owner.target_transform is None else owner.target_transform(target)


class VisionDataset(Dataset[Any]):
    _repr_indent = 4

    def __init__(
        self, root: Any = None, transforms: Any = None, transform: Any = None, target_transform: Any = None
    ) -> None:
        self.root = os.path.expanduser(root) if isinstance(root, str) else root
        if transform is not None or target_transform is not None:
            if transforms is not None:
                raise ValueError("give either transforms, or transform and target_transform")
            transforms = StandardTransform(transform, target_transform)
        self.transforms, self.transform, self.target_transform = transforms, transform, target_transform

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} defines no __len__")

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        lines = [f"Number of datapoints: {len(self)}", *[f"Root location: {self.root}"] * (self.root is not None)]
        lines += self.extra_repr().splitlines()
        lines += [] if getattr(self, "transforms", None) is None else [repr(self.transforms)]
        return ("\n" + " " * self._repr_indent).join([f"Dataset {type(self).__name__}", *lines])


__getattr__ = lazy_namespace(__name__)
