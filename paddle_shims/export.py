"""`torch.export`: the words in which `onnx.export` is told of `dynamic_shapes`."""

from __future__ import annotations

from enum import Enum

from ._core.lazy import lazy_namespace


class DimHint(Enum):
    AUTO = 1
    STATIC = 2
    DYNAMIC = 3


class Dim:
    """The name of a size. An ONNX file cannot hold its bounds."""

    AUTO, STATIC, DYNAMIC = DimHint

    def __init__(self, name: str, *, min: int | None = None, max: int | None = None) -> None:
        self.__name__, self.min, self.max = name, min or 0, max

    def __add__(self, other: int) -> Dim:
        return Dim(f"{self.__name__} + {other}")

    def __sub__(self, other: int) -> Dim:
        return Dim(f"{self.__name__} - {other}")

    def __mul__(self, other: int) -> Dim:
        return Dim(f"{other}*{self.__name__}")

    __radd__, __rmul__ = __add__, __mul__


def dims(*names: str, min: int | None = None, max: int | None = None) -> tuple[Dim, ...]:
    return tuple(Dim(name, min=min, max=max) for name in names)


__getattr__ = lazy_namespace(__name__)
