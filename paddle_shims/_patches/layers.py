"""What `torch.nn.Module` has and `paddle.nn.Layer` lacks. Plain Paddle layers get it too, as models mix both."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import paddle
from paddle.nn import Layer

from .. import _private as private
from .._core.devices import names_meta
from .._core.layers import transform_tensors
from .._core.settings import note_compiling
from .._ops.factories import empty_like
from .._ops.tensor_types import TensorType
from .deciding import (
    Arguments,
    Keywords,
    always,
    argument,
)
from .registry import add, divert

Hook = Callable[..., Any]


def _table(layer: Layer, name: str) -> OrderedDict[int, Hook]:
    table: OrderedDict[int, Hook] = layer.__dict__.setdefault(name, OrderedDict())
    return table


def _register(layer: Layer, name: str, hook: Hook, prepend: bool = False) -> private.LayerHookHandle:
    table = _table(layer, name)
    handle = private.LayerHookHandle(table)
    table[private.hook_id(handle)] = hook
    table.move_to_end(private.hook_id(handle), last=not prepend)
    return handle


def _register_backward(layer: Layer, name: str, hook: Hook, prepend: bool) -> private.LayerHookHandle:
    from ..nn._backward_hooks import watch  # needs the autograd shims, which most projects never load

    watch(layer)
    return _register(layer, name, hook, prepend)


class _WithoutModule:
    """Calls a hook without the module that comes first. A class, so that modules still pickle."""

    def __init__(self, hook: Hook) -> None:
        self.hook = hook

    def __call__(self, module: Layer, *args: Any) -> Any:
        return self.hook(*args)


class _Additions:
    def register_full_backward_hook(self: Layer, hook: Hook, prepend: bool = False) -> private.LayerHookHandle:
        return _register_backward(self, "_backward_hooks", hook, prepend)

    def register_backward_hook(self: Layer, hook: Hook) -> private.LayerHookHandle:
        return _register_backward(self, "_backward_hooks", hook, False)

    def register_full_backward_pre_hook(self: Layer, hook: Hook, prepend: bool = False) -> private.LayerHookHandle:
        return _register_backward(self, "_backward_pre_hooks", hook, prepend)

    def register_state_dict_pre_hook(self: Layer, hook: Hook) -> private.LayerHookHandle:
        return _register(self, "_state_dict_pre_hooks", hook)

    def register_state_dict_post_hook(self: Layer, hook: Hook) -> private.LayerHookHandle:
        return _register(self, "_state_dict_post_hooks", hook)

    _register_state_dict_hook = register_state_dict_post_hook

    def register_load_state_dict_pre_hook(self: Layer, hook: Hook) -> private.LayerHookHandle:
        return _register(self, "_load_state_dict_pre_hooks", hook)

    def _register_load_state_dict_pre_hook(
        self: Layer, hook: Hook, with_module: bool = False
    ) -> private.LayerHookHandle:
        return _register(self, "_load_state_dict_pre_hooks", hook if with_module else _WithoutModule(hook))

    def register_load_state_dict_post_hook(self: Layer, hook: Hook) -> private.LayerHookHandle:
        return _register(self, "_load_state_dict_post_hooks", hook)

    def share_memory(self: Layer) -> Layer:
        for tensor in (*self.parameters(), *self.buffers()):
            tensor.share_memory_()
        return self

    def compile(self: Layer, *args: Any, **kwargs: Any) -> None:
        """torch's compiler changes speed, not results. `paddle.jit.to_static` is Paddle's counterpart."""
        if not kwargs.get("disable"):
            note_compiling()

    def to_empty(self: Layer, *, device: Any, recurse: bool = True) -> Layer:
        transform_tensors(self, lambda tensor: empty_like(tensor, device=device), recurse)
        return self


def _exposed(name: str) -> property:
    def replace(self: Layer, table: OrderedDict[int, Hook]) -> None:
        self.__dict__[name] = table

    return property(lambda self: _table(self, name), replace)


def as_module(name: str) -> Hook:
    def call(self: Layer, *args: Any, **kwargs: Any) -> Any:
        from ..nn import Module

        wrapper = Module()
        wrapper.layer = self
        getattr(wrapper, name)(*args, **kwargs)
        return self

    return call


def _is_torchs_target(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Paddle takes a device first, in words or as a place."""
    first = argument(args, kwargs, 1, "device")
    is_odd = isinstance(first, paddle.dtype | paddle.Tensor | int) or names_meta(first)
    return is_odd or not {"memory_format", "tensor"}.isdisjoint(kwargs)


def _is_tensor_class(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    target = argument(args, kwargs, 1, "dst_type")
    return isinstance(target, TensorType) or (isinstance(target, str) and target.startswith("torch."))


_WHY = "Gives Paddle's layers what torch's modules have, since converted models hold both."
for _name, _method in vars(_Additions).items():
    if callable(_method):
        add(_name, _method, [Layer], _WHY)
add("_forward_hooks", _exposed(private.FORWARD_HOOKS), [Layer], _WHY)
add("_backward_hooks", _exposed("_backward_hooks"), [Layer], _WHY)
add("_backward_pre_hooks", _exposed("_backward_pre_hooks"), [Layer], _WHY)
divert("to", as_module("to"), _is_torchs_target, owners=[Layer], data=None, why=_WHY)
for _name in ("cuda", "npu", "xpu"):
    divert(_name, as_module(_name), always, owners=[Layer], why=_WHY)
divert("type", as_module("type"), _is_tensor_class, owners=[Layer], why=_WHY)
add("id", property(lambda self: private.hook_id(self)), [private.LayerHookHandle], _WHY)
add("__enter__", lambda self: self, [private.LayerHookHandle], _WHY)
add("__exit__", lambda self, *exception: self.remove(), [private.LayerHookHandle], _WHY)
