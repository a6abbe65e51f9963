"""Transforms that choose among many changes: AutoAugment and its successors."""

from __future__ import annotations

import enum
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle

from ..._core.dtypes import cast
from . import _draws
from ._base import ImageTransform, Step
from ._policies import POLICIES
from .functional._images import BILINEAR, NEAREST, get_image_size, is_pil, mode_of, white

__all__ = ["AugMix", "AutoAugment", "AutoAugmentPolicy", "RandAugment", "TrivialAugmentWide"]

Change = tuple[str, float]  # a name and an amount
_ENHANCED = {"Brightness": "brightness", "Color": "saturation", "Contrast": "contrast", "Sharpness": "sharpness"}
_GEOMETRIC = ("ShearX", "ShearY", "TranslateX", "TranslateY", "Rotate")
_TONAL = ("Posterize", "Solarize", "AutoContrast", "Equalize")
_SIGNED = (*_GEOMETRIC, *_ENHANCED)
_ANY = ("Identity", *_GEOMETRIC, *_ENHANCED, *_TONAL)


class AutoAugmentPolicy(enum.Enum):
    IMAGENET = "imagenet"
    CIFAR10 = "cifar10"
    SVHN = "svhn"


def _amount(highest: float, level: int, levels: int) -> float:
    """With float32's rounding, and counted from the nearer end: the last digit decides the level of some pixels."""
    top = np.float32(highest)
    step = float(top / np.float32(max(levels - 1, 1)))
    return float(np.float32(step * level if level < max(levels // 2, 1) else float(top) - step * (levels - 1 - level)))


class _Augment(ImageTransform):
    # The amounts at the highest level, and the bits that are left at the lowest and the highest.
    _shear, _turn, _enhancement, _bits = 0.3, 30.0, 0.9, (8, 4)

    def __init__(self, interpolation: Any, fill: Any) -> None:
        super().__init__()
        self.interpolation, self.fill = mode_of(interpolation), fill

    def _reach(self, length: int) -> float:
        return length * 150 / 331

    def _change(self, img: Any, name: str, level: int, levels: int, is_negative: bool | None = None) -> Change:
        if not 0 <= level < levels:
            raise IndexError(f"the magnitude {level} is not one of {levels} levels")
        share = level / max(levels - 1, 1)
        if name == "Posterize":
            return name, self._bits[0] - round(share * (self._bits[0] - self._bits[1]))
        if name == "Solarize":
            return name, round(255 * (1 - share), 5)
        reaches = dict(zip(("TranslateX", "TranslateY"), map(self._reach, get_image_size(img)), strict=True))
        highest = {"ShearX": self._shear, "ShearY": self._shear, "Rotate": self._turn, **reaches}
        if is_negative is None:
            is_negative = name in _SIGNED and self._draws_minus()
        return name, _amount(highest.get(name, self._enhancement), level, levels) * (-1 if is_negative else 1)

    def _draws_minus(self) -> bool:
        return bool(_draws.below(2))

    def _at_random_level(self, img: Any, name: str, below: int, levels: int) -> Change:
        has_levels = name in (*_SIGNED, "Posterize", "Solarize")
        return self._change(img, name, _draws.below(below) if has_levels else 0, levels)

    def _changed(self, img: Any, changes: Sequence[Change]) -> Any:
        for name, amount in changes:
            img = self._moved(img, name, amount) if name in _GEOMETRIC else self._recoloured(img, name, amount)
        return img

    def _moved(self, img: Any, name: str, amount: float) -> Any:
        options = {"interpolation": self.interpolation, "fill": self.fill}
        if name == "Rotate":
            return self._functional.rotate(img, amount, **options)
        along = [name.endswith("X"), name.endswith("Y")]
        if name.startswith("Translate"):
            return self._functional.affine(img, 0.0, [int(amount) * on for on in along], 1.0, 0.0, **options)
        shear = [math.degrees(math.atan(amount)) * on for on in along]
        return self._functional.affine(img, 0.0, [0, 0], 1.0, shear, center=[0, 0], **options)

    def _recoloured(self, img: Any, name: str, amount: float) -> Any:
        if name in _ENHANCED:
            return getattr(self._functional, f"adjust_{_ENHANCED[name]}")(img, 1 + amount)
        if name == "Posterize":
            return self._functional.posterize(img, amount)
        if name == "Solarize":
            return self._functional.solarize(img, amount if is_pil(img) else amount * (white(img.dtype) / 255))
        return img if name == "Identity" else getattr(self._functional, name.lower())(img)

    def _changes(self, img: Any) -> list[Change]:
        raise NotImplementedError

    def _step(self, img: Any) -> Step:
        changes = self._changes(img)
        return lambda img: self._changed(img, changes)


def _policy_step(name: str, chance: str, level: str) -> tuple[str, float, int | None]:
    return name, float(chance), None if level == "-" else int(level)


class AutoAugment(_Augment):
    def __init__(
        self, policy: AutoAugmentPolicy = AutoAugmentPolicy.IMAGENET, interpolation: Any = NEAREST, fill: Any = None
    ) -> None:
        super().__init__(interpolation, fill)
        self.policy = AutoAugmentPolicy(policy)
        rows = map(str.split, POLICIES[self.policy.value].split(","))
        self.policies = [(_policy_step(*words[:3]), _policy_step(*words[3:])) for words in rows]

    def _changes(self, img: Any) -> list[Change]:
        steps = _draws.one_of(self.policies)
        units, signs = [_draws.uniform() for _ in steps], [_draws.below(2) for _ in steps]
        return [
            self._change(img, name, level or 0, 10, not sign)
            for (name, chance, level), unit, sign in zip(steps, units, signs, strict=True)
            if unit <= chance
        ]


class RandAugment(_Augment):
    def __init__(
        self,
        num_ops: int = 2,
        magnitude: int = 9,
        num_magnitude_bins: int = 31,
        interpolation: Any = NEAREST,
        fill: Any = None,
    ) -> None:
        super().__init__(interpolation, fill)
        self.num_ops, self.magnitude, self.num_magnitude_bins = num_ops, magnitude, num_magnitude_bins

    def _changes(self, img: Any) -> list[Change]:
        names = (_draws.one_of(_ANY) for _ in range(self.num_ops))  # each is drawn after the sign of the one before
        return [self._change(img, name, self.magnitude, self.num_magnitude_bins) for name in names]


class TrivialAugmentWide(_Augment):
    _shear, _turn, _enhancement, _bits = 0.99, 135.0, 0.99, (8, 2)

    def __init__(self, num_magnitude_bins: int = 31, interpolation: Any = NEAREST, fill: Any = None) -> None:
        super().__init__(interpolation, fill)
        self.num_magnitude_bins = num_magnitude_bins

    def _reach(self, length: int) -> float:
        return 32.0

    def _changes(self, img: Any) -> list[Change]:
        return [self._at_random_level(img, _draws.one_of(_ANY), self.num_magnitude_bins, self.num_magnitude_bins)]


class AugMix(_Augment):
    _bits = (4, 0)

    def __init__(
        self,
        severity: int = 3,
        mixture_width: int = 3,
        chain_depth: int = -1,
        alpha: float = 1.0,
        all_ops: bool = True,
        interpolation: Any = BILINEAR,
        fill: Any = None,
    ) -> None:
        super().__init__(interpolation, fill)
        if not 1 <= severity <= 10:
            raise ValueError(f"the severity must lie between 1 and 10, not {severity}")
        self.severity, self.mixture_width, self.chain_depth = severity, mixture_width, chain_depth
        self.alpha, self.all_ops = alpha, all_ops

    def _reach(self, length: int) -> float:
        return length / 3

    def _changes(self, img: Any) -> list[Change]:
        names = (*_GEOMETRIC, *_TONAL, *(_ENHANCED if self.all_ops else ()))
        depth = self.chain_depth if self.chain_depth > 0 else 1 + _draws.below(3)
        return [self._at_random_level(img, _draws.one_of(names), self.severity, 10) for _ in range(depth)]

    def _step(self, img: Any) -> Step:
        return self._mixed

    def _mixed(self, img: Any) -> Any:
        """Each image of a batch has weights of its own."""
        if is_pil(img):
            return self._functional.to_pil_image(self._mixed(self._functional.pil_to_tensor(img)))
        count = img.shape[0] if img.ndim > 3 else 1
        kept, changed = _draws.shares(self.alpha, 2, count)
        weights = [kept, *(changed * _draws.shares(self.alpha, self.mixture_width, count))]
        versions = [img, *(self._changed(img, self._changes(img)) for _ in range(self.mixture_width))]
        shape = [count] + [1] * (img.ndim - 1)
        terms = (
            paddle.to_tensor(weight, "float32").reshape(shape) * cast(version, paddle.float32)
            for weight, version in zip(weights, versions, strict=True)
        )
        return cast(sum(terms), img.dtype)
