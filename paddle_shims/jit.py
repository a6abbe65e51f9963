"""`torch.jit`. Scripting and tracing change speed, not results, so the code stays eager.

`save` compiles it to Paddle's static format, and `load` runs that.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Dict, Final, List, Optional, Tuple, TypeVar, get_args, get_origin  # noqa: F401, UP035

import paddle

from ._core.lazy import lazy_namespace
from ._core.tensors import is_tensor
from ._export import modules as _modules
from ._export.modules import RecursiveScriptModule as RecursiveScriptModule
from ._export.modules import ScriptFunction as ScriptFunction
from ._export.modules import ScriptModule as ScriptModule
from ._export.modules import save as save

T = TypeVar("T")


def load(f: Any, map_location: Any = None, _extra_files: Any = None, _restore_shapes: bool = False) -> Any:
    from ._export import loading

    return loading.load(f, map_location, {} if _extra_files is None else _extra_files)


def script(obj: Any, optimize: Any = None, _frames_up: int = 0, _rcb: Any = None, example_inputs: Any = None) -> Any:
    if not isinstance(obj, paddle.nn.Layer) or isinstance(obj, ScriptModule):
        return obj
    examples = example_inputs.get(obj) if isinstance(example_inputs, dict) else example_inputs
    return _modules.scripted(obj, {"forward": _example(examples[0], None)} if examples else {})


def _example(inputs: Any, keywords: dict[str, Any] | None) -> _modules.Example:
    if inputs is None:
        return (), _modules.kept(keywords)
    return _modules.kept((inputs,) if is_tensor(inputs) or isinstance(inputs, dict) else tuple(inputs)), {}


def _traced(module: Any, examples: dict[str, _modules.Example]) -> Any:
    if isinstance(module, ScriptModule):
        _modules.record_of(module).examples.update(examples)
        return module
    return _modules.scripted(module, examples, [layer.training for layer in module.sublayers(include_self=True)])


def trace(
    func: Any,
    example_inputs: Any = None,
    optimize: Any = None,
    check_trace: bool = True,
    check_inputs: Any = None,
    check_tolerance: float = 1e-5,
    strict: bool = True,
    *,
    example_kwarg_inputs: dict[str, Any] | None = None,
    **options: Any,
) -> Any:
    """Calls `func` as often as torch does, since each call can move statistics and draw random numbers."""
    given = example_kwarg_inputs if example_inputs is None else example_inputs
    example = _example(example_inputs, example_kwarg_inputs)
    if isinstance(func, ScriptModule):
        return _traced(func, {} if given is None else {"forward": example})

    def run(inputs: Any) -> Any:
        if example_inputs is None:
            return func(**inputs)
        return func(inputs) if is_tensor(inputs) or isinstance(inputs, dict) else func(*inputs)

    if given is None:
        raise RuntimeError("jit.trace needs example_inputs or example_kwarg_inputs")
    run(given)
    for inputs in ([given] if check_inputs is None else check_inputs) if check_trace else ():
        with paddle.no_grad():
            # To trace anew, to run the first trace and Python and, if those agree, the second trace.
            _, traced, eager = (_tensors_in(run(_copied(inputs))) for _ in range(3))
            if all(_agree(*pair, check_tolerance) for pair in zip(traced, eager, strict=False)):
                run(_copied(inputs))
    if isinstance(getattr(func, "__self__", None), paddle.nn.Layer) and func.__name__ == "forward":
        func = func.__self__
    return _traced(func, {"forward": example}) if isinstance(func, paddle.nn.Layer) else ScriptFunction(func, example)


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
    mod: Any,
    inputs: dict[str, Any],
    optimize: Any = None,
    check_trace: bool = True,
    check_inputs: Any = None,
    *args: Any,
    **options: Any,
) -> Any:
    for name, example in inputs.items():
        checked = None if check_inputs is None else [check[name] for check in check_inputs if name in check]
        trace(mod if name == "forward" else getattr(mod, name), example, None, check_trace, checked, *args, **options)
    return _traced(mod, {name: _example(example, None) for name, example in inputs.items()})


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
    """For every question whether a compiler of torch is at work."""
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
