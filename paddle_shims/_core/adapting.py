"""What gives a function or a class the calling conventions of torch."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import paddle
from paddle import Tensor

from .aliases import leave_family
from .lazy import ROOT
from .standing_in import StandsFor as StandsFor  # generated signatures look for it here
from .tensors import TENSOR_TYPES, is_tensor
from .writing import rebind, write

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
_NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim"}


def or_own_method(function: FunctionT) -> FunctionT:
    """For a shim that replaces a method call: any receiver but a dense tensor keeps its own method of that name."""
    name = function.__name__

    @functools.wraps(function)
    def dispatch(*args: Any, **kwargs: Any) -> Any:
        if args and not issubclass(type(args[0]), TENSOR_TYPES):
            return getattr(args[0], name)(*args[1:], **kwargs)
        return function(*args, **kwargs)

    return cast(FunctionT, dispatch)


def own_method(name: str) -> Callable[..., Any]:
    """A function that calls the method of its first argument."""

    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        return getattr(self, name)(*args, **kwargs)

    call.__name__ = call.__qualname__ = name
    return call


def bound(receiver: object, method: Callable[..., Any]) -> Any:
    """`receiver.method` as a value, for a method that a shim replaces. Any other object gives its own attribute."""
    return functools.partial(method, receiver) if is_tensor(receiver) else getattr(receiver, method.__name__)


def attribute(owner: object, name: str, *default: Any) -> Any:
    """`getattr`, which gives a method of a tensor torch's meaning."""
    method = getattr(sys.modules[ROOT].methods, name, None) if is_tensor(owner) and not name.startswith("_") else None
    return getattr(owner, name, *default) if method is None else functools.partial(method, owner)


def with_numpy_names(function: FunctionT) -> FunctionT:
    """torch's operators take `axis` for `dim`, and `keepdims` for `keepdim`."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if "axis" in kwargs or "keepdims" in kwargs:
            kwargs = renamed(kwargs, _NUMPY_NAMES)
        return function(*args, **kwargs)

    return cast(FunctionT, call)


def with_out(function: FunctionT) -> FunctionT:
    """Honour `out=`: a tensor, or a tuple of them for a tuple of results. The function itself never sees it."""

    @functools.wraps(function)
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if out is None:
            return result
        if is_tensor(out):
            return _store(out, result)
        stored = [_store(target, part) for target, part in zip(out, result, strict=True)]
        return result._make(stored) if hasattr(result, "_make") else tuple(stored)

    return cast(FunctionT, call)


def _store(out: Tensor, result: Tensor) -> Tensor:
    if list(out.shape) != list(result.shape):
        leave_family(rebind(out, paddle.empty(result.shape, out.dtype)))
    return write(out, result)


def renamed(keywords: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(keyword, keyword): value for keyword, value in keywords.items()}


def require_default(api: str, name: str, value: object, default: object = None) -> None:
    """Refuse an argument that a rule lists as unsupported."""
    if value is not default and (default is None or is_tensor(value) or value != default):
        raise NotImplementedError(
            f"`{name}` of {api} was not converted: see the TODO(torch2paddle) comment above its use"
        )
