"""What an operation with `async_op=True` returns."""

from __future__ import annotations

from collections.abc import Callable
from datetime import timedelta
from typing import Any

__all__ = ["Work"]


class Future:
    """A value that is there already."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def done(self) -> bool:
        return True

    def value(self) -> Any:
        return self._value

    wait = value

    def then(self, callback: Callable[[Future], Any]) -> Future:
        return Future(callback(self))


class Work:
    """A collective has run when its call returns; on a GPU it is then queued before whatever follows."""

    def __init__(self, tensors: list[Any]) -> None:
        self._tensors = tensors

    def is_completed(self) -> bool:
        return True

    def wait(self, timeout: timedelta | None = None) -> bool:
        return True

    def is_success(self) -> bool:
        return self.is_completed()

    def result(self) -> list[Any]:
        self.wait()
        return self._tensors

    def get_future(self) -> Future:
        return Future(self.result())
