"""The transforms that the first version has too. They differ in their inputs, functions and a few draws."""

from __future__ import annotations

from typing import Any

from ... import transforms as first
from .. import _draws
from .._augmenting import Change
from .._framing import Box
from ..functional._images import get_dimensions
from ._base import Stepwise

__all__ = [
    *("AugMix", "AutoAugment", "CenterCrop", "ColorJitter", "ElasticTransform"),
    *("FiveCrop", "GaussianBlur", "Grayscale", "LinearTransformation", "Normalize"),
    *("Pad", "RandAugment", "RandomAdjustSharpness", "RandomAffine", "RandomAutocontrast"),
    *("RandomCrop", "RandomEqualize", "RandomErasing", "RandomGrayscale", "RandomHorizontalFlip"),
    *("RandomInvert", "RandomPerspective", "RandomPosterize", "RandomResizedCrop", "RandomRotation"),
    *("RandomSolarize", "RandomVerticalFlip", "Resize", "TenCrop", "TrivialAugmentWide"),
]


def _draws_minus(self: Any) -> bool:
    return _draws.uniform() <= 0.5


def _policy_changes(self: Any, img: Any) -> list[Change]:
    steps = _draws.one_of(self.policies)
    return [self._change(img, name, level or 0, 10) for name, chance, level in steps if _draws.uniform() <= chance]


def _crop_box(self: Any, img: Any) -> Box:
    """Nothing is drawn for an axis that the crop fills."""
    spare = [have - want for have, want in zip(get_dimensions(img)[1:], self.size, strict=True)]
    if min(spare) < 0:
        raise ValueError(f"a crop of {list(self.size)} does not fit an image of {get_dimensions(img)[1:]}")
    top, left = (_draws.below(room + 1) if room else 0 for room in spare)
    return top, left, self.size[0], self.size[1]


_OWN_DRAWS: dict[str, dict[str, Any]] = {
    **{name: {"_draws_minus": _draws_minus} for name in ("AugMix", "RandAugment", "TrivialAugmentWide")},
    "AutoAugment": {"_draws_minus": _draws_minus, "_changes": _policy_changes},
    "RandomCrop": {"_box": _crop_box},
}
for _name in __all__:
    _body = {"__module__": __name__, **_OWN_DRAWS.get(_name, {})}
    globals()[_name] = type(_name, (Stepwise, getattr(first, _name)), _body)
