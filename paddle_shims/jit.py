"""`torch.jit`. Scripting and tracing change speed, not results, so the code stays eager.

`paddle.jit.to_static` is Paddle's counterpart, and works on converted models.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Dict, Final, List, Optional, Tuple, TypeVar, get_args, get_origin  # noqa: F401, UP035

from ._core.lazy import lazy_namespace
from .nn import Module

T = TypeVar("T")


class ScriptModule(Module):
    pass


def script(obj: T, optimize: Any = None, _frames_up: int = 0, _rcb: Any = None, example_inputs: Any = None) -> T:
    return obj


def trace(func: T, example_inputs: Any = None, *args: Any, **options: Any) -> T:
    return func


def freeze(mod: T, preserved_attrs: Any = None, optimize_numerics: bool = True) -> T:
    return mod


def trace_module(mod: T, inputs: Any, *args: Any, **options: Any) -> T:
    return mod


def optimize_for_inference(mod: T, other_methods: Any = None) -> T:
    return mod


def optimized_execution(should_optimize: bool) -> AbstractContextManager[None]:
    return nullcontext()


class TracerWarning(Warning):
    pass


def unchanged(fn: T) -> T:
    """For the decorators that only instruct torch's compiler."""
    return fn


def ignore(drop: Any = False, **kwargs: Any) -> Any:
    return drop if callable(drop) or isinstance(drop, property) else unchanged


def annotate(the_type: Any, the_value: T) -> T:
    return the_value


def Attribute(value: T, type: Any) -> T:
    return value


def is_compiling() -> bool:
    """For every question whether a torch compiler or exporter is at work."""
    return False


def matches_type(obj: Any, target_type: Any) -> bool:
    """`isinstance` that looks inside `List[...]`, `Tuple[...]`, `Dict[...]` and `Optional[...]`."""
    origin, inner = get_origin(target_type), get_args(target_type)
    if origin is None:
        return isinstance(obj, target_type)
    if origin not in (list, tuple, dict):
        return any(matches_type(obj, option) for option in inner)
    if not isinstance(obj, origin):
        return False
    if isinstance(obj, dict):
        return all(matches_type(key, inner[0]) and matches_type(item, inner[1]) for key, item in obj.items())
    expected = inner if origin is tuple else inner * len(obj)
    return len(expected) == len(obj) and all(map(matches_type, obj, expected))


class _Future:
    def __init__(self, value: Any) -> None:
        self._value = value

    def wait(self) -> Any:
        return self._value


def fork(func: Callable[..., Any], *args: Any, **kwargs: Any) -> _Future:
    return _Future(func(*args, **kwargs))


def wait(future: _Future) -> Any:
    return future.wait()


__getattr__ = lazy_namespace(__name__)
