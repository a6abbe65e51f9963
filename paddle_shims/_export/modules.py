"""Scripted and traced modules. They run eagerly, and remember the inputs that `save` needs."""

from __future__ import annotations

import functools
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import paddle
from paddle.nn import Layer

from .._core.layers import compilable
from .._core.tensors import is_tensor
from .._formats.files import name_of
from ..nn import Module

Example = tuple[tuple[Any, ...], dict[str, Any]]


@dataclass
class Record:
    examples: dict[str, Example] = field(default_factory=dict)  # by the name of a method
    modes: list[bool] | None = None  # of each layer when it was traced
    original: Layer | None = None


def kept(value: Any) -> Any:
    """Arguments, without their graphs."""
    if type(value) in (list, tuple):
        return type(value)(map(kept, value))
    if type(value) is dict:
        return {key: kept(item) for key, item in value.items()}
    return value.detach() if is_tensor(value) else value


class _Savable:
    __slots__ = ()

    def save(self, f: Any, _extra_files: Mapping[str, Any] | None = None) -> None:
        save(self, f, _extra_files)

    def save_to_buffer(self, _extra_files: Mapping[str, Any] | None = None) -> bytes:
        save(self, buffer := io.BytesIO(), _extra_files)
        return buffer.getvalue()


class ScriptModule(_Savable, Module):
    __slots__ = ("_record",)  # not in `__dict__`, which is shared with the original

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if "forward" not in (examples := record_of(self).examples) and paddle.in_dynamic_mode():
            examples["forward"] = kept((args, kwargs))
        return super().__call__(*args, **kwargs)

    @property
    def original_name(self) -> str:
        return type(self).__name__


class RecursiveScriptModule(ScriptModule):
    pass


class ScriptFunction(_Savable):
    def __init__(self, function: Callable[..., Any], example: Example) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function, self._record = function, Record({"forward": example}, [False])

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return compilable(self._function)(*args, **kwargs)


def record_of(scripted: Any) -> Record:
    try:
        record: Record = object.__getattribute__(scripted, "_record")
    except AttributeError:
        object.__setattr__(scripted, "_record", record := Record())
    return record


@functools.cache
def _scripted_class(kind: Any, identity: int) -> type:
    """`identity` tells apart the classes that `StandsFor` makes equal."""

    def reduce(self: Layer, protocol: Any) -> Any:
        record = record_of(self)
        return scripted, (record.original, record.examples, record.modes)

    body = {"save": _Savable.save, "__reduce_ex__": reduce, "__module__": kind.__module__}
    bases = (RecursiveScriptModule,) if issubclass(RecursiveScriptModule, kind) else (kind, RecursiveScriptModule)
    return type(kind)(kind.__name__, bases, body)


def scripted(module: Layer, examples: dict[str, Example], modes: list[bool] | None = None) -> Any:
    """The module with `save`. Both objects have one set of attributes, so a change of either reaches the other."""
    kind: Any = type(module)
    twin: Any = object.__new__(_scripted_class(kind, id(kind)))
    object.__setattr__(twin, "__dict__", vars(module))
    object.__setattr__(twin, "_record", Record(examples, modes, module))
    return twin


def save(m: Any, f: Any, _extra_files: Mapping[str, Any] | None = None) -> None:
    from . import archives, loading  # few programs save
    from .graphs import ExportError

    try:
        if isinstance(m, loading.LoadedModule):
            return m.write(f, _extra_files or {})
        calls, modes = _calls(m), record_of(m).modes
        if modes and any(call.differs_in(modes) for call in calls.values()):
            raise ExportError("it was traced in training mode, and Paddle saves only eval mode; call eval() first")
        archives.save(calls, f, _extra_files or {}, is_traced=modes is not None)
    except ExportError as error:
        raise RuntimeError(f"cannot save the model to {name_of(f)}: {error}") from error.__cause__


def _calls(m: Any) -> dict[str, Any]:
    from .calls import Call
    from .graphs import ExportError
    from .guessing import guessed_call

    if isinstance(m, ScriptFunction):
        owner = getattr(m._function, "__self__", None)
        return {
            "forward": Call(owner if isinstance(owner, Layer) else None, m._function, *m._record.examples["forward"])
        }
    if not isinstance(m, ScriptModule):
        raise ExportError("it needs what jit.trace gave, or what jit.script gave for a module")
    record = record_of(m)
    model = m if record.original is None else record.original
    calls = {
        name: Call(model, model if name == "forward" else getattr(model, name), *example)
        for name, example in record.examples.items()
    }
    if not calls and (guess := guessed_call(model)):
        calls["forward"] = guess
    if not calls:
        raise ExportError("a static graph needs example inputs; call the scripted module once before saving it")
    return calls
