"""`torch.jit`. Scripting and tracing change speed, not results, so the code stays eager.

`paddle.jit.to_static` is Paddle's counterpart, and works on converted models.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Dict, Final, List, Optional, Tuple, TypeVar, cast, get_args, get_origin  # noqa: F401, UP035

import paddle

from ._core.lazy import lazy_namespace
from ._core.tensors import is_tensor
from .nn import Module

T = TypeVar("T")


class ScriptModule(Module):
    pass


class RecursiveScriptModule(ScriptModule):
    pass


class ScriptFunction:
    pass


def script(obj: T, optimize: Any = None, _frames_up: int = 0, _rcb: Any = None, example_inputs: Any = None) -> T:
    return obj


def trace(
    func: T,
    example_inputs: Any = None,
    optimize: Any = None,
    check_trace: bool = True,
    check_inputs: Any = None,
    check_tolerance: float = 1e-5,
    strict: bool = True,
    *,
    example_kwarg_inputs: dict[str, Any] | None = None,
    **options: Any,
) -> T:
    """Calls `func` as often as torch does, since each call can move statistics and draw random numbers."""
    if isinstance(func, ScriptModule):
        return func

    def run(inputs: Any) -> Any:
        function = cast(Callable[..., Any], func)
        if example_inputs is None:
            return function(**inputs)
        return function(inputs) if is_tensor(inputs) or isinstance(inputs, dict) else function(*inputs)

    given = example_kwarg_inputs if example_inputs is None else example_inputs
    if given is None:
        raise RuntimeError("jit.trace needs example_inputs or example_kwarg_inputs")
    run(given)
    for inputs in ([given] if check_inputs is None else check_inputs) if check_trace else ():
        with paddle.no_grad():
            # To trace anew, to run the first trace and Python and, if those agree, the second trace.
            _, traced, eager = (_tensors_in(run(_copied(inputs))) for _ in range(3))
            if all(_agree(*pair, check_tolerance) for pair in zip(traced, eager, strict=False)):
                run(_copied(inputs))
    return func


def _copied(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    return value.clone() if is_tensor(value) else value


def _tensors_in(value: Any) -> list[paddle.Tensor]:
    if isinstance(value, list | tuple | dict):
        return [part for item in (value.values() if isinstance(value, dict) else value) for part in _tensors_in(item)]
    return [value] if is_tensor(value) else []


def _agree(first: paddle.Tensor, second: paddle.Tensor, tolerance: float) -> bool:
    wide = first.astype("float64"), second.astype("float64")
    return first.shape == second.shape and bool(paddle.isclose(*wide, tolerance, 1e-5, True).all())


def freeze(mod: T, preserved_attrs: Any = None, optimize_numerics: bool = True) -> T:
    return mod


def trace_module(
    mod: T,
    inputs: dict[str, Any],
    optimize: Any = None,
    check_trace: bool = True,
    check_inputs: Any = None,
    *args: Any,
    **options: Any,
) -> T:
    for name, example in inputs.items():
        checked = None if check_inputs is None else [check[name] for check in check_inputs if name in check]
        trace(mod if name == "forward" else getattr(mod, name), example, None, check_trace, checked, *args, **options)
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
