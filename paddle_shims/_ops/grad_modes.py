"""Switching gradients on and off. Unlike Paddle's, these decorate recursive functions and generators."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Generator
from typing import Any

import paddle

from .._core.threads import Stack

__all__ = ["enable_grad", "inference_mode", "is_inference_mode_enabled", "no_grad", "set_grad_enabled"]


class _GradMode:
    enabled: bool

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        is_bare_decorator = len(args) == 1 and callable(args[0])
        return cls()(args[0]) if is_bare_decorator else super().__new__(cls)

    def __init__(self) -> None:
        self._earlier = Stack()

    def __enter__(self) -> None:
        self._earlier.items.append(paddle.is_grad_enabled())
        paddle.set_grad_enabled(self.enabled)

    def __exit__(self, *exception: object) -> None:
        paddle.set_grad_enabled(self._earlier.items.pop())

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            with self:
                return function(*args, **kwargs)

        @functools.wraps(function)
        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            """The mode holds while the generator runs, not between its items."""
            generator = function(*args, **kwargs)
            resume, message = generator.send, None
            while True:
                try:
                    with self:
                        item = resume(message)
                except StopIteration as stop:
                    return stop.value
                try:
                    resume, message = generator.send, (yield item)
                except BaseException as error:
                    resume, message = generator.throw, error

        return generate if inspect.isgeneratorfunction(function) else call


class no_grad(_GradMode):
    enabled = False


class enable_grad(_GradMode):
    enabled = True


class inference_mode(_GradMode):
    active = Stack()

    def __init__(self, mode: bool = True) -> None:
        super().__init__()
        self.enabled = not mode

    def __enter__(self) -> None:
        super().__enter__()
        self.active.items.append(not self.enabled)

    def __exit__(self, *exception: object) -> None:
        self.active.items.pop()
        super().__exit__(*exception)


class set_grad_enabled(_GradMode):
    """Takes effect at once, so that it also serves as a plain call."""

    def __init__(self, mode: bool) -> None:
        super().__init__()
        self.enabled = bool(mode)
        super().__enter__()
        self._is_entered = True

    def __enter__(self) -> None:
        if not self._is_entered:
            super().__enter__()
        self._is_entered = False

    def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
        self.__enter__()
        self.__exit__()
        return super().__call__(function)


def is_inference_mode_enabled() -> bool:
    return inference_mode.active.items[-1:] == [True]
