"""Nested arguments and results as a list of tensors and an outline, which JSON can hold."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from paddle import Tensor

from .._core.tensors import is_tensor

Outline = list[Any]


def flattened(value: Any, tensors: list[Tensor]) -> Outline:
    """The outline of a value. Its tensors are appended to `tensors`."""
    if is_tensor(value):
        tensors.append(value)
        return ["tensor"]
    if value is None or isinstance(value, bool | int | float | str):
        return ["constant", value]
    if isinstance(value, Mapping):
        return ["dict", [flattened(item, tensors) for item in value.values()], list(value)]
    if is_dataclass(value) or (isinstance(value, tuple) and hasattr(value, "_fields")):
        names = [field.name for field in fields(value)] if is_dataclass(value) else list(value._fields)
        return ["named tuple", [flattened(getattr(value, name), tensors) for name in names], names]
    if isinstance(value, list | tuple):
        return ["list" if isinstance(value, list) else "tuple", [flattened(item, tensors) for item in value]]
    raise TypeError(f"an exported model takes and gives tensors, numbers and containers, not a {type(value).__name__}")


def tensors_in(value: Any) -> list[Tensor]:
    tensors: list[Tensor] = []
    flattened(value, tensors)
    return tensors


def rebuilt(outline: Outline, tensors: Iterator[Tensor]) -> Any:
    kind, *rest = outline
    if kind in ("tensor", "constant"):
        return next(tensors) if kind == "tensor" else rest[0]
    items = [rebuilt(item, tensors) for item in rest[0]]
    if kind == "dict":
        return dict(zip(rest[1], items, strict=True))
    if kind == "named tuple":
        return namedtuple("Result", rest[1], rename=True)(*items)
    return items if kind == "list" else tuple(items)


def replaced(value: Any, tensors: Iterator[Tensor]) -> Any:
    """A value with other tensors in it, and the classes of its containers kept."""
    if is_tensor(value):
        return next(tensors)
    if isinstance(value, Mapping):
        return {key: replaced(item, tensors) for key, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        changes = {field.name: replaced(getattr(value, field.name), tensors) for field in fields(value)}
        return replace(value, **changes)
    if isinstance(value, list | tuple):
        items = [replaced(item, tensors) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    return value


def matched(outline: Outline, value: Any, name: str) -> list[Tensor]:
    """The tensors of an argument, which must have the outline that the model was saved for."""
    kind, *rest = outline
    if kind == "tensor" and is_tensor(value):
        return [value]
    if kind == "constant" and not is_tensor(value) and value == rest[0]:
        return []
    if kind == "dict" and isinstance(value, Mapping) and {*value} == {*rest[1]}:
        return matched(["list", rest[0]], [value[key] for key in rest[1]], name)
    if kind.endswith(("list", "tuple")) and isinstance(value, list | tuple) and len(value) == len(rest[0]):
        return [part for pair in zip(rest[0], value, strict=True) for part in matched(*pair, name)]
    wanted = repr(rest[0]) if kind == "constant" else f"a {kind}" + (f" of {len(rest[0])}" if rest else "")
    raise RuntimeError(f"the model was saved with {wanted} in the argument {name!r}, and takes nothing else there")
