"""The base of the transforms, and those that combine others."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from PIL import Image

from ...._core.tensors import TENSOR_TYPES
from ....nn import Module
from .. import _draws
from .._base import Described, Group, Step
from . import functional
from ._samples import is_image, is_pure_tensor, leaves, mapped

__all__ = ["Compose", "Identity", "Lambda", "RandomApply", "RandomChoice", "RandomOrder", "Transform"]


class Transform(Described, Module):
    """Changes the images of a sample alike. If it has none, its first tensor counts as one."""

    _transformed_types: tuple[type, ...] = (*TENSOR_TYPES, Image.Image)

    def check_inputs(self, flat_inputs: list[Any]) -> None:
        """A subclass can refuse a sample here."""

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        raise NotImplementedError(f"{type(self).__name__} defines no transform")

    def _needs_transform_list(self, flat_inputs: list[Any]) -> list[bool]:
        first_tensor = next((index for index, value in enumerate(flat_inputs) if is_pure_tensor(value)), None)
        stand_in = None if any(map(is_image, flat_inputs)) else first_tensor
        return [
            isinstance(value, self._transformed_types) and (index == stand_in or not is_pure_tensor(value))
            for index, value in enumerate(flat_inputs)
        ]

    def forward(self, *inputs: Any) -> Any:
        sample = inputs if len(inputs) > 1 else inputs[0]
        values = leaves(sample)
        self.check_inputs(values)
        chosen = self._needs_transform_list(values)
        params = self.make_params([value for value, is_chosen in zip(values, chosen, strict=True) if is_chosen])
        flags = iter(chosen)
        return mapped(lambda value: self.transform(value, params) if next(flags) else value, sample)


class Stepwise(Transform):
    """Draws one `_step` for a sample, as the transforms of the first version do for an image."""

    _functional = functional
    _step: Any

    def make_params(self, flat_inputs: list[Any]) -> dict[str, Any]:
        return {"step": self._step(flat_inputs[0])} if flat_inputs else {}

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return params["step"](inpt)


class Identity(Transform):
    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return inpt


class Lambda(Transform):
    _transformed_types = (object,)

    def __init__(self, lambd: Step, *types: type) -> None:
        super().__init__()
        self.lambd, self.types = lambd, types or self._transformed_types

    def transform(self, inpt: Any, params: dict[str, Any]) -> Any:
        return self.lambd(inpt) if isinstance(inpt, self.types) else inpt


class Compose(Group, Transform):
    def __init__(self, transforms: Any) -> None:
        super().__init__()
        if len(transforms) == 0:
            raise ValueError("expected at least one transform")
        self.transforms = transforms

    def _chosen(self) -> Iterable[Any]:
        return iter(self.transforms)

    def forward(self, *inputs: Any) -> Any:
        is_spread = len(inputs) > 1
        sample = inputs if is_spread else inputs[0]
        for transform in self._chosen():
            sample = transform(*sample) if is_spread else transform(sample)
        return sample


class RandomApply(Compose):
    def __init__(self, transforms: Any, p: float = 0.5) -> None:
        super().__init__(transforms)
        if not 0 <= p <= 1:
            raise ValueError(f"the probability {p} is not between 0 and 1")
        self.p = p

    def _chosen(self) -> Iterable[Any]:
        return iter(self.transforms if _draws.happens(self.p) else ())


class RandomChoice(Compose):
    def __init__(self, transforms: Sequence[Any], p: Sequence[float] | None = None) -> None:
        super().__init__(transforms)
        weights = [1] * len(transforms) if p is None else p
        if len(weights) != len(transforms):
            raise ValueError(f"{len(weights)} probabilities do not fit {len(transforms)} transforms")
        self.p = [weight / sum(weights) for weight in weights]

    def _chosen(self) -> Iterable[Any]:
        return [self.transforms[_draws.weighted(self.p)]]


class RandomOrder(Compose):
    def _chosen(self) -> Iterable[Any]:
        return [self.transforms[index] for index in _draws.order(len(self.transforms)).tolist()]
