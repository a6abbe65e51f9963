"""Shims of classes that converted code also writes as Paddle's own."""

from __future__ import annotations

from abc import ABCMeta
from typing import Any


class StandsFor(ABCMeta):
    """The metaclass of a shim for a torch class that is elsewhere written as a plain Paddle class.

    `class ReLU(..., metaclass=StandsFor, paddle_class=paddle.nn.ReLU)` then agrees with that class in
    `isinstance`, `issubclass`, `==` and as a key. Its subclasses are ordinary classes.
    A base class, such as `_Loss`, names in `also_for` the Paddle classes that count as its subclasses.
    """

    def __new__(
        cls,
        name: str,
        bases: tuple[type, ...],
        body: dict[str, Any],
        paddle_class: type | None = None,
        also_for: tuple[type, ...] = (),
        **options: Any,
    ) -> StandsFor:
        own = {"_paddle_class": paddle_class, "_stood_for": (*also_for, *filter(None, [paddle_class]))}
        return super().__new__(cls, name, bases, {**body, **own}, **options)

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        return type.__subclasscheck__(cls, subclass) or issubclass(subclass, vars(cls)["_stood_for"])

    def __eq__(cls, other: object) -> bool:
        return other is cls or (other is not None and other is vars(cls)["_paddle_class"])

    def __hash__(cls) -> int:
        return type.__hash__(vars(cls)["_paddle_class"] or cls)
