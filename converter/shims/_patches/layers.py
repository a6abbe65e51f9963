"""What `torch.nn.Module` has and `paddle.nn.Layer` lacks. Plain Paddle layers get it too, as models mix both."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from paddle.nn import Layer
from paddle.nn.layer.layers import HookRemoveHelper

from .._core.layers import transform_tensors
from .._core.patching import add, rescue

Hook = Callable[..., Any]


def _table(layer: Layer, name: str) -> OrderedDict[int, Hook]:
    table: OrderedDict[int, Hook] = layer.__dict__.setdefault(name, OrderedDict())
    return table


def _register(layer: Layer, name: str, hook: Hook, prepend: bool = False) -> HookRemoveHelper:
    table = _table(layer, name)
    handle = HookRemoveHelper(table)
    table[handle._hook_id] = hook
    table.move_to_end(handle._hook_id, last=not prepend)
    return handle


def _register_backward(layer: Layer, name: str, hook: Hook, prepend: bool) -> HookRemoveHelper:
    from .._core.backward_hooks import watch  # needs the autograd shims, which most projects never load

    watch(layer)
    return _register(layer, name, hook, prepend)


class _WithoutModule:
    """Calls a hook without the module that comes first. A class, so that modules still pickle."""

    def __init__(self, hook: Hook) -> None:
        self.hook = hook

    def __call__(self, module: Layer, *args: Any) -> Any:
        return self.hook(*args)


class _Additions:
    def register_full_backward_hook(self: Layer, hook: Hook, prepend: bool = False) -> HookRemoveHelper:
        return _register_backward(self, "_backward_hooks", hook, prepend)

    def register_backward_hook(self: Layer, hook: Hook) -> HookRemoveHelper:
        return _register_backward(self, "_backward_hooks", hook, False)

    def register_full_backward_pre_hook(self: Layer, hook: Hook, prepend: bool = False) -> HookRemoveHelper:
        return _register_backward(self, "_backward_pre_hooks", hook, prepend)

    def register_state_dict_pre_hook(self: Layer, hook: Hook) -> HookRemoveHelper:
        return _register(self, "_state_dict_pre_hooks", hook)

    def register_state_dict_post_hook(self: Layer, hook: Hook) -> HookRemoveHelper:
        return _register(self, "_state_dict_post_hooks", hook)

    _register_state_dict_hook = register_state_dict_post_hook

    def register_load_state_dict_pre_hook(self: Layer, hook: Hook) -> HookRemoveHelper:
        return _register(self, "_load_state_dict_pre_hooks", hook)

    def _register_load_state_dict_pre_hook(self: Layer, hook: Hook, with_module: bool = False) -> HookRemoveHelper:
        return _register(self, "_load_state_dict_pre_hooks", hook if with_module else _WithoutModule(hook))

    def register_load_state_dict_post_hook(self: Layer, hook: Hook) -> HookRemoveHelper:
        return _register(self, "_load_state_dict_post_hooks", hook)

    def share_memory(self: Layer) -> Layer:
        for tensor in (*self.parameters(), *self.buffers()):
            tensor.share_memory_()
        return self

    def compile(self: Layer, *args: Any, **kwargs: Any) -> None:
        """torch's compiler changes speed, not results. `paddle.jit.to_static` is Paddle's counterpart."""

    def to_empty(self: Layer, *, device: Any, recurse: bool = True) -> Layer:
        transform_tensors(self, lambda tensor: tensor if device is None else tensor.to(device), recurse)
        return self


def _exposed(name: str) -> property:
    def replace(self: Layer, table: OrderedDict[int, Hook]) -> None:
        self.__dict__[name] = table

    return property(lambda self: _table(self, name), replace)


def _as_module(name: str) -> Hook:
    def call(self: Layer, *args: Any, **kwargs: Any) -> Any:
        from ..nn import Module

        wrapper = Module()
        wrapper.layer = self
        getattr(wrapper, name)(*args, **kwargs)
        return self

    return call


for _name, _method in vars(_Additions).items():
    if callable(_method):
        add(_name, _method, [Layer])
add("_forward_hooks", _exposed("_forward_post_hooks"), [Layer])
add("_backward_hooks", _exposed("_backward_hooks"), [Layer])
add("_backward_pre_hooks", _exposed("_backward_pre_hooks"), [Layer])
for _name in ("to", "cuda", "type"):
    rescue(_name, _as_module(_name), [Layer])
add("id", property(lambda self: self._hook_id), [HookRemoveHelper])
add("__enter__", lambda self: self, [HookRemoveHelper])
add("__exit__", lambda self, *exception: self.remove(), [HookRemoveHelper])
