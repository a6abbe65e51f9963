"""What stands where torch2paddle left a mark. It raises only when it is used."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NoReturn


class _Missing(NotImplementedError, AttributeError):
    """So that `hasattr` is false."""


def _message(api: str) -> str:
    return f"{api} was not converted: see the TODO(torch2paddle) comment above its use"


class _Unsupported(type):
    """The placeholder is a class, so that annotations, `isinstance` and `except` still take it."""

    def _refuse(cls, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(_message(cls._api))

    __call__ = __setattr__ = __bool__ = __iter__ = __enter__ = __exit__ = __float__ = __index__ = __lt__ = __gt__ = (
        _refuse
    )

    def __getattr__(cls, name: str) -> Any:
        if cls._api.startswith("torch.ops.aten") and not name.startswith("__"):
            return unsupported(f"{cls._api}.{name}")  # as if written out: libraries use operators as keys
        if name.startswith("_"):
            raise AttributeError(name)
        raise _Missing(_message(cls._api))

    def __getitem__(cls, item: object) -> Any:
        return cls

    @property
    def base(cls) -> _Base:
        """For `class Own(api)`: the subclass raises when it is instantiated."""
        return _Base(cls)

    def decorator(cls, function: object) -> Any:
        """For `@api`: the decorated function raises when it is called."""
        return cls

    def decorator_factory(cls, *args: object, **kwargs: object) -> Callable[[object], Any]:
        """For `@api(...)`."""
        return cls.decorator


class _Base:
    """Lets a subclass of a placeholder be defined, whatever its other bases and their metaclass."""

    def __init__(self, placeholder: _Unsupported) -> None:
        self.placeholder = placeholder

    def __mro_entries__(self, bases: tuple[type, ...]) -> tuple[type, ...]:
        return (type("Unsupported", (), {"__new__": staticmethod(self.placeholder._refuse)}),)


@functools.cache
def unsupported(api: str) -> Any:
    """A placeholder for the torch API of this name."""
    return _Unsupported(api, (Exception,), {"_api": api})


# A `case` pattern can hold only a dotted name. Nothing matches this one.
unsupported.pattern = unsupported("A name in a pattern")  # type: ignore[attr-defined]
