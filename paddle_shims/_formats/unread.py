"""Passing over the objects in a checkpoint that are neither tensors nor plain data, without running their code."""

from __future__ import annotations

from collections.abc import Callable
from typing import IO, Any

from .pickling import Call, Global, Inert
from .stored import CheckpointError, StoredTensor
from .torch_reading import TorchReader


class Unread(Inert):
    """Stands for such an object. If it is a kind of dict, its entries can still be chosen."""

    cause: str

    def __setitem__(self, key: Any, value: Any) -> None:
        vars(self).setdefault("entries", {})[key] = value


def unread_class(name: Global) -> type[Unread]:
    return type(name.name, (Unread,), {"cause": f"it holds a {name}, which is neither a dense tensor nor plain data"})


def refuse_unread(value: Any) -> None:
    """Raises CheckpointError if any part of this was passed over."""
    pending, seen = [value], {}
    while pending:
        if id(item := pending.pop()) in seen:
            continue
        seen[id(item)] = item
        if _is_unread(item):
            raise CheckpointError(item.cause)
        if isinstance(item, dict):
            pending += [*item, *item.values(), *getattr(item, "__dict__", {}).values()]
        elif isinstance(item, list | tuple | set | frozenset):
            pending += item
        elif isinstance(item, StoredTensor | Call):
            pending.append(item.attributes if isinstance(item, StoredTensor) else item.args)


class SkippingReader(TorchReader):
    def find_other(self, name: Global) -> Any:
        return unread_class(name)

    def known(self) -> dict[str, Any]:
        return {name: _passing_on(item) if "._rebuild" in name else item for name, item in super().known().items()}

    def _load(self, file: IO[bytes], persistent: Callable[[Any], Any]) -> Any:
        def storage(identity: Any) -> Any:  # that of a quantized tensor has a type of its own
            is_foreign = isinstance(identity, tuple) and identity[0] == "storage" and _is_unread(identity[1])
            return identity[1]() if is_foreign else persistent(identity)

        return super()._load(file, storage)


def _passing_on(rebuild: Callable[..., Any]) -> Callable[..., Any]:
    """A tensor that is made from something unread, such as a subclass, is unread too."""

    def call(*args: Any) -> Any:
        unread = next(filter(_is_unread, args), None)
        return rebuild(*args) if unread is None else unread()

    return call


def _is_unread(value: Any) -> bool:
    return isinstance(value, Unread) or (isinstance(value, type) and issubclass(value, Unread))
