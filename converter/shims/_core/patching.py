"""The two changes that the shims make to Paddle itself: add a missing name, or turn an error into a result.

Neither changes what ordinary Paddle code computes, and making one twice is harmless.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any

from .tensors import TENSOR_TYPES

Function = Callable[..., Any]
_ORIGINAL = "_paddle_original"


def add(name: str, value: object, owners: Iterable[Any] = TENSOR_TYPES) -> None:
    """Give tensors, or other classes, a method or property that they lack."""
    for owner in owners:
        if not hasattr(owner, name):
            setattr(owner, name, value)


def rescue(name: str, fallback: Function, owners: Iterable[Any] = TENSOR_TYPES) -> None:
    """Where a method of tensors, or a function of the modules in `owners`, raises, call `fallback` instead.

    The fallback takes the same arguments. It reaches Paddle's own code through `original`.
    """
    for owner in owners:
        current = getattr(owner, name, None)
        setattr(owner, name, fallback if current is None else _rescued(current, fallback))


def intercept(name: str, applies: Function, replacement: Function, owners: Iterable[Any] = TENSOR_TYPES) -> None:
    """Call `replacement` instead where `applies` says so, for calls that fail too late or too hard to be rescued.

    Both take the arguments of the call.
    """
    for owner in owners:
        setattr(owner, name, _intercepted(getattr(owner, name, None), applies, replacement))


def _intercepted(current: Function | None, applies: Function, replacement: Function) -> Function:
    if current is None:
        return replacement

    @functools.wraps(current)
    def intercepted(*args: Any, **kwargs: Any) -> Any:
        return (replacement if applies(*args, **kwargs) else current)(*args, **kwargs)

    setattr(intercepted, _ORIGINAL, original(current))
    return intercepted


def guard(name: str, wrap: Callable[[Function], Function], owners: Iterable[Any] = TENSOR_TYPES) -> None:
    """Replace a method by `wrap(method)`, for a fault that must be averted beforehand, such as one of memory."""
    for owner in owners:
        own = original(getattr(owner, name))
        guarded = functools.wraps(own)(wrap(own))
        setattr(guarded, _ORIGINAL, own)
        setattr(owner, name, guarded)


def original(function: Function) -> Function:
    """Paddle's own function behind a rescued one."""
    found: Function = getattr(function, _ORIGINAL, function)
    return found


def _rescued(own: Function, fallback: Function) -> Function:
    @functools.wraps(own)
    def rescued(*args: Any, **kwargs: Any) -> Any:
        try:
            return own(*args, **kwargs)
        except (MemoryError, RecursionError):
            raise
        except Exception:
            pass
        return fallback(*args, **kwargs)

    setattr(rescued, _ORIGINAL, original(own))
    return rescued
