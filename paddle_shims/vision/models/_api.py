"""Published weights, and the functions that build a model by name."""

from __future__ import annotations

import enum
import fnmatch
import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from paddle import Tensor

from ... import hub
from ...nn import Module
from ..transforms import functional as images

__all__ = ["Weights", "WeightsEnum", "get_model", "get_model_builder", "get_model_weights", "get_weight", "list_models"]

Builder = Callable[..., Module]
_URL = "https://download.pytorch.org/models/{}.pth"
_CLASSES = 1000
_builders: dict[str, tuple[Builder, Any]] = {}


class ImageClassification(Module):
    """The preprocessing with which weights were evaluated."""

    def __init__(
        self,
        *,
        crop_size: int,
        resize_size: int = 256,
        mean: Iterable[float] = (0.485, 0.456, 0.406),
        std: Iterable[float] = (0.229, 0.224, 0.225),
        interpolation: Any = images.InterpolationMode.BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        super().__init__()
        self.crop_size, self.resize_size, self.mean, self.std = [crop_size], [resize_size], list(mean), list(std)
        self.interpolation, self.antialias = interpolation, antialias

    def forward(self, img: Any) -> Tensor:
        img = images.resize(img, self.resize_size, self.interpolation, antialias=self.antialias)
        img = images.center_crop(img, self.crop_size)
        img = img if isinstance(img, Tensor) else images.pil_to_tensor(img)
        return images.normalize(images.convert_image_dtype(img), self.mean, self.std)


@dataclass(frozen=True)
class Weights:
    url: str
    transforms: Callable[..., Any]


def published(file: str, crop_size: int = 224, **preprocessing: Any) -> Weights:
    return Weights(_URL.format(file), functools.partial(ImageClassification, crop_size=crop_size, **preprocessing))


class WeightsEnum(enum.Enum):
    @classmethod
    def verify(cls, obj: Any) -> Any:
        if isinstance(obj, str):
            return cls[obj.removeprefix(f"{cls.__name__}.")]
        if obj is not None and not isinstance(obj, cls):
            raise TypeError(f"expected weights of {cls.__name__}, not {obj!r}")
        return obj

    @property
    def url(self) -> str:
        return str(self.value.url)

    @property
    def transforms(self) -> Any:
        return self.value.transforms

    @property
    def meta(self) -> Any:
        raise NotImplementedError("the shims do not have the weights' `meta`; read the class names from a file")

    def get_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return hub.load_state_dict_from_url(self.url, *args, **{"weights_only": not args, **kwargs})

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __reduce_ex__(self, protocol: Any) -> Any:
        return get_weight, (repr(self),)


def weights_of(name: str, *versions: Weights, **others: Weights) -> Any:
    """The enum of a model's ImageNet weights, of which the newest are the default."""
    members = {f"IMAGENET1K_V{number}": weights for number, weights in enumerate(versions, 1)}
    return WeightsEnum(name, {**members, **others, "DEFAULT": versions[-1]})  # type: ignore[call-arg]


def architecture(
    name: str, choices: Any, make: Builder, load: Callable[..., Module] | None = None
) -> Callable[..., Module]:
    """Register the function `name`. `load(state, **options)` makes a pretrained model that needs more than `make`."""

    def build(weights: Any = None, progress: bool = True, *, pretrained: Any = None, **kwargs: Any) -> Module:
        # Before torchvision 0.13 the first parameter was the flag `pretrained`, which meant the first weights.
        weights = pretrained if weights is None else weights
        if isinstance(weights, int):
            weights = choices.IMAGENET1K_V1 if weights else None
        if (weights := choices.verify(weights)) is None:
            return make(**kwargs)
        if kwargs.get("num_classes", _CLASSES) != _CLASSES:
            raise ValueError(f"{weights!r} has {_CLASSES} classes, not {kwargs['num_classes']}")
        state = weights.get_state_dict(progress=progress, check_hash=True)
        return load(state, **kwargs) if load else loaded(make(**kwargs), state)

    build.__name__ = build.__qualname__ = name
    _builders[name] = build, choices
    return build


def loaded(model: Module, state: Any) -> Any:
    model.load_state_dict(state)
    return model


def _registered(name: str) -> tuple[Builder, Any]:
    if name.lower() not in _builders:
        raise ValueError(f"the shims have no model {name!r}, only {', '.join(sorted(_builders))}")
    return _builders[name.lower()]


def get_model_builder(name: str) -> Builder:
    return _registered(name)[0]


def get_model(name: str, **config: Any) -> Module:
    return get_model_builder(name)(**config)


def get_model_weights(name: Any) -> Any:
    return _registered(name if isinstance(name, str) else name.__name__)[1]


def get_weight(name: str) -> WeightsEnum:
    for _, choices in _builders.values():
        if name.startswith(f"{choices.__name__}."):
            return choices.verify(name)
    raise ValueError(f"the shims have no weights {name!r}")


def list_models(module: Any = None, include: Any = None, exclude: Any = None) -> list[str]:
    def matches(name: str, patterns: Any) -> bool:
        return any(
            fnmatch.fnmatch(name, pattern) for pattern in ([patterns] if isinstance(patterns, str) else patterns)
        )

    names = (name for name in _builders if module is None or module.__name__ == __package__)
    return sorted(name for name in names if matches(name, include or "*") and not matches(name, exclude or ()))
