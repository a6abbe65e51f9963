"""Modules that hold other modules or parameters."""

from __future__ import annotations

import operator
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .._core.layers import compilable
from ._module import Module
from ._parameter import Parameter

__all__ = ["Container", "ModuleDict", "ModuleList", "ParameterDict", "ParameterList", "Sequential"]


def _position(index: Any, length: int) -> int:
    index = operator.index(index)
    if not -length <= index < length:
        raise IndexError(f"index {index} is out of range")
    return int(index % length)


def _pairs(entries: Any) -> Iterable[tuple[str, Any]]:
    return entries.items() if hasattr(entries, "items") else entries


def _as_parameter(value: Any) -> Any:
    is_plain_tensor = isinstance(value, Tensor) and not isinstance(value, paddle.nn.Parameter)
    return Parameter(value) if is_plain_tensor else value


class Container(Module):
    def __init__(self, **kwargs: Layer) -> None:
        super().__init__()
        for name, module in kwargs.items():
            self.add_module(name, module)


class _ModuleSequence(Module):
    """What Sequential and ModuleList share."""

    def __len__(self) -> int:
        return len(private.sublayers(self))

    def __iter__(self) -> Iterator[Any]:
        return iter(private.sublayers(self).values())

    def _key(self, index: Any) -> str:
        return str(list(private.sublayers(self))[_position(index, len(self))])

    def __setitem__(self, index: int, module: Layer) -> None:
        setattr(self, self._key(index), module)

    def __delitem__(self, index: int | slice) -> None:
        modules = list(self)
        del modules[index]
        self._renumber(modules)

    def _renumber(self, modules: list[Layer]) -> None:
        private.sublayers(self).clear()
        self.extend(modules)

    def __iadd__(self, modules: Iterable[Layer]) -> Any:
        return self.extend(modules)

    def append(self, module: Layer) -> Any:
        self.add_module(str(len(self)), module)
        return self

    def extend(self, modules: Iterable[Layer]) -> Any:
        for module in list(modules):
            self.add_module(str(len(self)), module)
        return self

    def insert(self, index: int, module: Layer) -> Any:
        modules = list(self)
        modules.insert(index, module)
        self._renumber(modules)
        return self

    def pop(self, key: int | slice) -> Any:
        module = self[key]
        del self[key]
        return module


class Sequential(_ModuleSequence):
    def __init__(self, *args: Any) -> None:
        super().__init__()
        is_named = len(args) == 1 and isinstance(args[0], OrderedDict)
        for name, module in args[0].items() if is_named else enumerate(args):
            self.add_module(str(name), module)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return type(self)(OrderedDict(list(private.sublayers(self).items())[index]))
        return private.sublayers(self)[self._key(index)]

    def __add__(self, other: Sequential) -> Sequential:
        if not isinstance(other, Sequential):
            raise ValueError(f"only a Sequential can be added to one, not a {type(other).__name__}")
        return Sequential(*self, *other)

    def __mul__(self, times: int) -> Sequential:
        if operator.index(times) <= 0:
            raise ValueError(f"cannot repeat a Sequential {times} times")
        return Sequential(*list(self) * times)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Sequential:
        self.extend(list(Sequential.__mul__(self, times))[len(self) :])
        return self

    def extend(self, sequential: Iterable[Layer]) -> Any:
        return super().extend(sequential)

    def forward(self, input: Any) -> Any:
        for module in self:
            input = compilable(module)(input)
        return input


class ModuleList(_ModuleSequence):
    def __init__(self, modules: Iterable[Layer] | None = None) -> None:
        super().__init__()
        if modules is not None:
            _ModuleSequence.extend(self, modules)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return type(self)(list(private.sublayers(self).values())[index])
        return private.sublayers(self)[str(_position(index, len(self)))]

    def __add__(self, other: Iterable[Layer]) -> ModuleList:
        return ModuleList([*self, *other])


class _Dictionary(Module):
    """What ModuleDict and ParameterDict share. `_entries` has their keys in order."""

    _entries: dict[str, Any]

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def keys(self) -> Iterable[str]:
        return self._entries.keys()

    def items(self) -> Iterable[tuple[str, Any]]:
        return {key: self[key] for key in self._entries}.items()

    def values(self) -> Iterable[Any]:
        return {key: self[key] for key in self._entries}.values()

    def clear(self) -> None:
        for key in list(self._entries):
            del self[key]

    def pop(self, key: str) -> Any:
        value = self[key]
        del self[key]
        return value


class ModuleDict(_Dictionary):
    def __init__(self, modules: Mapping[str, Layer] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self.update(modules)

    @property
    def _entries(self) -> dict[str, Any]:  # type: ignore[override]
        return private.sublayers(self)

    def __getitem__(self, key: str) -> Layer:
        return private.sublayers(self)[key]

    def __setitem__(self, key: str, module: Layer) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        del private.sublayers(self)[key]

    def update(self, modules: Any) -> None:
        for key, module in _pairs(modules):
            self[key] = module


class ParameterDict(_Dictionary):
    def __init__(self, parameters: Any = None) -> None:
        super().__init__()
        self._entries = {}
        if parameters is not None:
            self.update(parameters)

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key)

    def __setitem__(self, key: str, value: Any) -> None:
        self._entries[key] = None
        setattr(self, key, _as_parameter(value))

    def __delitem__(self, key: str) -> None:
        del self._entries[key]
        delattr(self, key)

    def __reversed__(self) -> Iterator[str]:
        return reversed(self._entries)

    def __or__(self, other: ParameterDict) -> ParameterDict:
        return self.copy().__ior__(other)

    def __ior__(self, other: ParameterDict) -> ParameterDict:
        self.update(other)
        return self

    def update(self, parameters: Any) -> None:
        is_sorted = isinstance(parameters, Mapping) and not isinstance(parameters, OrderedDict)  # as torch has it
        for key, value in sorted(parameters.items()) if is_sorted else _pairs(parameters):
            self[key] = value

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def popitem(self) -> tuple[str, Any]:
        key = next(reversed(self._entries))
        return key, self.pop(key)

    def copy(self) -> ParameterDict:
        return ParameterDict(OrderedDict(self.items()))

    def fromkeys(self, keys: Iterable[str], default: Any = None) -> ParameterDict:
        return ParameterDict((key, default) for key in keys)


class ParameterList(Module):
    def __init__(self, values: Iterable[Any] | None = None) -> None:
        super().__init__()
        self._size = 0
        if values is not None:
            self.extend(values)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return type(self)(list(self)[index])
        return getattr(self, str(_position(index, len(self))))

    def __setitem__(self, index: int, value: Any) -> None:
        setattr(self, str(_position(index, len(self))), _as_parameter(value))

    def __iadd__(self, values: Iterable[Any]) -> ParameterList:
        return self.extend(values)

    def append(self, value: Any) -> ParameterList:
        self._size += 1
        self[self._size - 1] = value
        return self

    def extend(self, values: Iterable[Any]) -> ParameterList:
        for value in list(values):
            self.append(value)
        return self
