"""`torch.compile`. It changes speed, not results, so the code stays eager."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from paddle.nn import Layer

from . import _private as private
from ._core.lazy import lazy_namespace
from .nn import Module


class OptimizedModule(Module):
    """As in torch, the compiled model is `_orig_mod`, and the state keys start with that name."""

    def __init__(self, module: Layer) -> None:
        super().__init__()
        self._orig_mod = module
        self.__dict__["training"] = module.training

    def __getattr__(self, name: str) -> Any:
        children = self.__dict__.get(private.SUBLAYERS, {})
        if "_orig_mod" not in children:
            raise AttributeError(name)
        return children[name] if name == "_orig_mod" else getattr(children["_orig_mod"], name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__ or "_orig_mod" not in self.__dict__.get(private.SUBLAYERS, {}):
            super().__setattr__(name, value)
        else:
            setattr(self._orig_mod, name, value)

    def __len__(self) -> int:
        return len(self._orig_mod)

    def __bool__(self) -> bool:
        return True

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._orig_mod(*args, **kwargs)


def compile(model: Any = None, *, disable: bool = False, **options: Any) -> Any:
    if model is None:
        return lambda later: compile(later, disable=disable)
    return OptimizedModule(model) if isinstance(model, Layer) and not disable else model


def disable(fn: Callable[..., Any] | None = None, recursive: bool = True, *, reason: str | None = None) -> Any:
    return disable if fn is None else fn


def reset() -> None:
    """Nothing is compiled, so there is no cache to clear."""


def no_effect(*args: Any, **kwargs: Any) -> None:
    """For the hints and switches that only steer torch's compilers."""


class _Settings:
    """Takes any assignment, at any depth, and only remembers it."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, _Settings())

    def __bool__(self) -> bool:
        return False


dynamo_config, inductor_config = _Settings(), _Settings()


__getattr__ = lazy_namespace(__name__)
