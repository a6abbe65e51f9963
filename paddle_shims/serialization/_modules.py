"""Whole modules in files. torch pickles a module as its attributes, which are not those of a Paddle layer."""

from __future__ import annotations

import inspect
from typing import Any

from paddle.nn import Layer

from .. import _private as private
from .._core.lazy import ROOT
from .._formats.stored import CheckpointError

# Every Paddle layer holds these two records, so allowing a module's class has to be enough.
LAYER_INTERNALS = {f"{cls.__module__}.{cls.__name__}": cls for cls in private.LAYER_RECORDS}
_TABLES = ("_parameters", "_buffers", "_modules", "_non_persistent_buffers_set", "_is_full_backward_hook", "_backend")


def is_torch_state(state: Any) -> bool:
    return isinstance(state, dict) and "_modules" in state and private.SUBLAYERS not in state


def adopt_torch_state(layer: Layer, state: dict[str, Any]) -> None:
    """Make a blank layer the module that torch pickled."""
    hooks = [name for name in state if name.startswith("_") and "_hooks" in name]
    if any(state[name] for name in hooks):
        raise CheckpointError(f"its {type(layer).__name__} has hooks; on torch, save the state_dict() instead")
    attributes = {name: value for name, value in state.items() if name not in _TABLES and name not in hooks}
    _initialise(layer, attributes)
    for name, value in attributes.items():
        if not isinstance(getattr(type(layer), name, None), property):
            vars(layer)[name] = value
    for name, parameter in state["_parameters"].items():
        layer._parameters[name] = parameter
    transient = state.get("_non_persistent_buffers_set", ())
    for name, buffer in state["_buffers"].items():
        layer.register_buffer(name, buffer, name not in transient)
    private.sublayers(layer).update(state["_modules"])


def _initialise(layer: Layer, attributes: dict[str, Any]) -> None:
    """A layer that builds on one of Paddle's keeps its settings under other names, so its constructor has to run."""
    bases = type(layer).__mro__
    if not any(base.__module__.startswith("paddle.") and base is not Layer for base in bases):
        Layer.__init__(layer)
        return
    shim: Any = next(base for base in bases if base.__module__.startswith((f"{ROOT}.", "paddle.")))
    settings = list(inspect.signature(shim.__init__).parameters)[1:]
    shim.__init__(layer, **{name: attributes[name] for name in settings if name in attributes})
