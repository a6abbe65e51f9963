"""What the transforms share, and those that combine others."""

from __future__ import annotations

import inspect
import random
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from ...nn import Module
from . import _draws, functional

__all__ = ["Compose", "Lambda", "RandomApply", "RandomChoice", "RandomOrder"]

Step = Callable[[Any], Any]


def unchanged(img: Any) -> Any:
    return img


class Described:
    """Prints the settings that a transform holds under the names of its parameters."""

    def __repr__(self) -> str:
        own = vars(self)
        names = [name for name in inspect.signature(type(self).__init__).parameters if name in own]
        settings = ", ".join(f"{name}={getattr(own[name], 'value', own[name])}" for name in names)
        return f"{type(self).__name__}({settings})"


class ImageTransform(Described, Module):
    """Draws its parameters in `_step`, so that `v2` can apply one draw to all the images of a sample."""

    _functional: Any = functional

    def _step(self, img: Any) -> Step:
        raise NotImplementedError

    def forward(self, img: Any) -> Any:
        return self._step(img)(img)


class Sometimes(ImageTransform):
    """Applies `_change` with the probability `p`."""

    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self.p = p

    def _change(self, img: Any) -> Any:
        raise NotImplementedError

    def _step(self, img: Any) -> Step:
        return self._change if _draws.happens(self.p) else unchanged


class Group:
    transforms: Any

    def __repr__(self) -> str:
        lines = "".join(f"{textwrap.indent(str(transform), '    ')}\n" for transform in self.transforms)
        return f"{type(self).__name__}(\n{lines})"


def _through(transforms: Any, img: Any) -> Any:
    for transform in transforms:
        img = transform(img)
    return img


class Compose(Group):
    def __init__(self, transforms: Any) -> None:
        self.transforms = transforms

    def __call__(self, img: Any) -> Any:
        return _through(self.transforms, img)


class RandomApply(Group, Module):
    def __init__(self, transforms: Any, p: float = 0.5) -> None:
        super().__init__()
        self.transforms, self.p = transforms, p

    def forward(self, img: Any) -> Any:
        return _through(self.transforms, img) if _draws.happens(self.p) else img


class RandomOrder(Group):
    """Like `RandomChoice`, it draws from Python's generator, as torchvision's does."""

    def __init__(self, transforms: Sequence[Step]) -> None:
        self.transforms = transforms

    def __call__(self, img: Any) -> Any:
        shuffled = list(self.transforms)
        random.shuffle(shuffled)
        return _through(shuffled, img)


class RandomChoice(Group):
    def __init__(self, transforms: Sequence[Step], p: Sequence[float] | None = None) -> None:
        self.transforms, self.p = transforms, p

    def __call__(self, *args: Any) -> Any:
        return random.choices(self.transforms, self.p)[0](*args)


class Lambda:
    def __init__(self, lambd: Step) -> None:
        if not callable(lambd):
            raise TypeError(f"expected a function, not a {type(lambd).__name__}")
        self.lambd = lambd

    def __call__(self, img: Any) -> Any:
        return self.lambd(img)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
