"""`torch.compile`. It changes speed, not results, so the code stays eager."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from paddle.nn import Layer

from . import _private as private
from ._core.index_maps import TransformGetItemToIndex as TransformGetItemToIndex
from ._core.lazy import lazy_namespace
from ._core.settings import Changed, IdleSettings, note_compiling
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
    if disable:
        return model
    note_compiling()
    return OptimizedModule(model) if isinstance(model, Layer) else model


def disable(fn: Callable[..., Any] | None = None, recursive: bool = True, **options: Any) -> Any:
    return disable if fn is None else fn


def reset() -> None:
    """Nothing is compiled, so there is no cache to clear."""


def is_off() -> bool:
    """For the questions whether a part of torch's compilers is switched on."""
    return False


def no_effect(*args: Any, **kwargs: Any) -> None:
    """For the hints and switches that only steer torch's compilers."""


def mark_static(t: Any, index: Any = None) -> Any:
    """It can decorate a class."""
    return t if isinstance(t, type) else None


def set_stance(stance: str = "default", **options: Any) -> Changed:
    """Serves as a statement, a context and a decorator."""
    return Changed(None, {})


def optimize(*args: Any, disable: bool = False, **options: Any) -> Any:
    return compile(disable=disable)


dynamo_config, inductor_config, functorch_config, experimental_config, config = (IdleSettings() for _ in range(5))
vars(dynamo_config).update(
    cache_size_limit=8, recompile_limit=8, accumulated_cache_size_limit=256, accumulated_recompile_limit=256
)
_Settings = IdleSettings  # its name in pickles of an earlier release

__getattr__ = lazy_namespace(__name__)
