"""The transforms that the first version has too. They differ only in what they take, and in their functions."""

from __future__ import annotations

from ... import transforms as first
from ._base import Stepwise

__all__ = [
    *("AugMix", "AutoAugment", "CenterCrop", "ColorJitter", "ElasticTransform"),
    *("FiveCrop", "GaussianBlur", "Grayscale", "LinearTransformation", "Normalize"),
    *("Pad", "RandAugment", "RandomAdjustSharpness", "RandomAffine", "RandomAutocontrast"),
    *("RandomCrop", "RandomEqualize", "RandomErasing", "RandomGrayscale", "RandomHorizontalFlip"),
    *("RandomInvert", "RandomPerspective", "RandomPosterize", "RandomResizedCrop", "RandomRotation"),
    *("RandomSolarize", "RandomVerticalFlip", "Resize", "TenCrop", "TrivialAugmentWide"),
]

globals().update({name: type(name, (Stepwise, getattr(first, name)), {"__module__": __name__}) for name in __all__})
