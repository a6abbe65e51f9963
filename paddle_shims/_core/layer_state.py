"""A tree of layers as a state dict with torch's keys, and back."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .layers import is_module
from .writing import write

EXTRA_STATE = "_extra_state"


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        is_complete = not self.missing_keys and not self.unexpected_keys
        return (
            "<All keys matched successfully>"
            if is_complete
            else f"_IncompatibleKeys(missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys})"
        )


def set_training(layer: Layer, mode: bool) -> None:
    """Paddle's own `train` and `eval` would also switch the mode of the whole process."""
    if type(layer).train is not Layer.train:
        layer.train(mode)
        return
    layer.training = mode
    for child in layer.children():
        set_training(child, mode)


def hooks(layer: Layer, kind: str) -> list[Any]:
    return list(layer.__dict__.get(kind, {}).values())


def _own_tensors(layer: Layer) -> Iterator[tuple[str, Tensor]]:
    yield from ((name, tensor) for name, tensor in layer._parameters.items() if tensor is not None)
    transient = private.transient_buffers(layer)
    yield from (
        (name, tensor) for name, tensor in layer._buffers.items() if tensor is not None and name not in transient
    )


def _overrides(layer: Layer, method: str) -> bool:
    return getattr(type(layer), method, None) is not getattr(Layer, method, None)


def save_own_state(self: Layer, destination: dict[str, Any], prefix: str, keep_vars: bool) -> None:
    for name, tensor in _own_tensors(self):
        destination[prefix + name] = tensor if keep_vars else tensor.detach()
    if _overrides(self, "get_extra_state"):
        destination[prefix + EXTRA_STATE] = self.get_extra_state()


def state_dict(layer: Layer, destination: dict[str, Any], prefix: str, keep_vars: bool) -> dict[str, Any]:
    metadata = {"version": getattr(layer, "_version", 1)}
    if isinstance(destination, OrderedDict):
        vars(destination).setdefault("_metadata", OrderedDict())[prefix[:-1]] = metadata
    for hook in hooks(layer, "_state_dict_pre_hooks"):
        hook(layer, prefix, keep_vars)
    (type(layer)._save_to_state_dict if is_module(layer) else save_own_state)(layer, destination, prefix, keep_vars)
    for name, child in private.sublayers(layer).items():
        if child is not None and is_module(child):
            child.state_dict(destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars)
        elif child is not None:
            state_dict(child, destination, f"{prefix}{name}.", keep_vars)
    for hook in hooks(layer, "_state_dict_post_hooks"):
        result = hook(layer, destination, prefix, metadata)
        destination = destination if result is None else result
    return destination


def load_own_state(
    self: Layer,
    state_dict: dict[str, Any],
    prefix: str,
    local_metadata: dict[str, Any],
    strict: bool,
    missing_keys: list[str],
    unexpected_keys: list[str],
    error_msgs: list[str],
) -> None:
    for hook in hooks(self, "_load_state_dict_pre_hooks"):
        hook(self, state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs)
    own = dict(_own_tensors(self))
    for name, tensor in own.items():
        if prefix + name not in state_dict:
            missing_keys += [prefix + name] * strict
        elif problem := _load_tensor(self, name, tensor, state_dict[prefix + name], local_metadata):
            error_msgs.append(f"{problem[0]} for {prefix + name}: {problem[1]}")
    has_extra_state = _overrides(self, "set_extra_state")
    if has_extra_state and prefix + EXTRA_STATE in state_dict:
        self.set_extra_state(state_dict[prefix + EXTRA_STATE])
    elif has_extra_state:
        missing_keys += [prefix + EXTRA_STATE] * strict
    for key in state_dict if strict else ():
        first, dot, _ = key.removeprefix(prefix).partition(".")
        is_known = (
            first in private.sublayers(self) if dot else first in own or (has_extra_state and first == EXTRA_STATE)
        )
        if key.startswith(prefix) and not is_known:
            unexpected_keys.append(key)


def _load_tensor(
    layer: Layer, name: str, tensor: Tensor, value: Any, metadata: Mapping[str, Any]
) -> tuple[str, str] | None:
    if not isinstance(value, Tensor):
        return "wrong type", f"expected a tensor, not a {type(value).__name__}"
    if tensor.ndim == 0 and list(value.shape) == [1]:  # as early versions of torch stored scalars
        value = value.reshape([])
    if list(value.shape) != list(tensor.shape):
        return "size mismatch", f"the checkpoint has the shape {list(value.shape)}, the model {list(tensor.shape)}"
    if metadata.get("assign_to_params_buffers"):
        is_parameter = name in layer._parameters
        setattr(layer, name, paddle.nn.Parameter(value.detach(), not tensor.stop_gradient) if is_parameter else value)
    else:
        with paddle.no_grad():
            write(tensor, value if value.place == tensor.place else value.to(tensor.place), casting=True)
    return None


def load_state_dict(root: Layer, state: Mapping[str, Any], strict: bool, assign: bool) -> IncompatibleKeys:
    if not isinstance(state, Mapping):
        raise TypeError(f"a state dict must be a mapping, not a {type(state).__name__}")
    keys = IncompatibleKeys([], [])
    errors: list[str] = []
    all_metadata = getattr(state, "_metadata", None) or {}

    def load(layer: Layer, entries: dict[str, Any], prefix: str) -> None:
        metadata = {**all_metadata.get(prefix[:-1], {}), **({"assign_to_params_buffers": True} if assign else {})}
        load_own = type(layer)._load_from_state_dict if is_module(layer) else load_own_state
        load_own(layer, entries, prefix, metadata, True, keys.missing_keys, keys.unexpected_keys, errors)
        for name, child in private.sublayers(layer).items():
            if child is not None:
                inner = f"{prefix}{name}."
                load(child, {key: value for key, value in entries.items() if key.startswith(inner)}, inner)
        for hook in hooks(layer, "_load_state_dict_post_hooks"):
            hook(layer, keys)

    load(root, OrderedDict(state), "")
    if strict:
        named = zip(("Missing", "Unexpected"), keys, strict=True)
        errors[:0] = [f"{noun} key(s) in state_dict: {', '.join(map(repr, found))}" for noun, found in named if found]
    if errors:
        raise RuntimeError(f"cannot load the state_dict of {type(root).__name__}:\n\t" + "\n\t".join(errors))
    return keys
