"""`torch.nn.Module`, as a Paddle layer.

A module's children can be plain Paddle layers, so whatever recurses reads only what every layer has.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .._core import layer_state
from .._core.dtypes import DType, category
from .._core.gradients import clear_gradients
from .._core.layers import named_layers, named_members, parameters_in, transform_tensors
from .._ops import conversions

_IncompatibleKeys = layer_state.IncompatibleKeys

__all__ = ["_IncompatibleKeys", "Module"]

ModuleT = TypeVar("ModuleT", bound="Module")
# Methods of Layer that torch's modules lack, and that users therefore take as names.
_LAYER_ONLY = frozenset(
    {"astype", "backward", "clear_gradients", "float16", "full", "full_name", "load_dict", "set_dict", "sublayers"}
)


class Module(Layer):
    """Has torch's methods, state keys and rules for attributes."""

    _version = 1

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args or kwargs:
            raise TypeError(f"{type(self).__name__}.__init__() passes arguments to Module, which takes none")
        Layer.__init__(self, dtype=paddle.get_default_dtype())

    def __setattr__(self, name: str, value: Any) -> None:
        own = self.__dict__
        if not isinstance(value, Tensor | Layer):
            # Layer checks what replaces a member, and takes note of functions that `to_static` made.
            (Layer if self._is_registered(name) or callable(value) else object).__setattr__(self, name, value)
        elif isinstance(value, paddle.nn.Parameter | Layer):
            if "_parameters" not in own:
                raise AttributeError(f"cannot assign {name!r} before Module.__init__() is called")
            is_parameter = isinstance(value, Tensor)
            home = own["_parameters" if is_parameter else private.SUBLAYERS]
            for table in (own, own["_parameters"], own[private.SUBLAYERS], own["_buffers"]):
                if table is not home:
                    table.pop(name, None)
            if is_parameter and type(self).register_parameter is not _register_parameter:
                self.register_parameter(name, value)
            else:
                self._register(home, name, value)
        elif hasattr(value, "_buffer_is_persistent"):
            own.pop(name, None)
            self.register_buffer(name, value, value._buffer_is_persistent)
        elif name in own.get("_buffers", ()):
            self._register(own["_buffers"], name, value)
        elif self._is_registered(name):
            raise TypeError(f"cannot assign a plain tensor to {name!r}, which is a parameter or a module")
        else:
            object.__setattr__(self, name, value)  # Paddle would make it a buffer

    def __delattr__(self, name: str) -> None:
        if self._is_registered(name):
            self.__dict__.pop(name, None)
        Layer.__delattr__(self, name)

    def _is_registered(self, name: str) -> bool:
        own = self.__dict__
        return private.SUBLAYERS in own and (
            name in own["_parameters"] or name in own[private.SUBLAYERS] or name in own["_buffers"]
        )

    def _register(self, table: dict[str, Any], name: str, value: Any) -> None:
        table[name] = value
        if name in _LAYER_ONLY:
            self.__dict__[name] = value  # else the method of that name would hide it

    def _register_new(self, table: dict[str, Any], name: str, value: Any, kind: type, noun: str) -> None:
        if value is not None and not isinstance(value, kind | private.Value):
            raise TypeError(f"cannot register a {type(value).__name__} as the {noun} {name!r}")
        if not isinstance(name, str):
            raise TypeError(f"the name of a {noun} must be a string, not a {type(name).__name__}")
        if not name or "." in name:
            raise KeyError(f"{name!r} cannot name a {noun}")
        if name not in table and name not in _LAYER_ONLY and hasattr(self, name):
            raise KeyError(f"attribute {name!r} already exists")
        self._register(table, name, value)

    def register_parameter(self, name: str, param: Tensor | None) -> None:
        self._register_new(self._parameters, name, param, paddle.nn.Parameter, "parameter")

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        self._register_new(self._buffers, name, tensor, Tensor, "buffer")
        transient = private.transient_buffers(self)
        transient.discard(name) if persistent else transient.add(name)
        if isinstance(tensor, Tensor):
            tensor.persistable = True  # `paddle.jit.save` stores only such tensors
            tensor.name = tensor.name or paddle.utils.unique_name.generate("buffer")

    def add_module(self, name: str, module: Layer | None) -> None:
        self._register_new(private.sublayers(self), name, module, Layer, "module")

    def register_module(self, name: str, module: Layer | None) -> None:
        self.add_module(name, module)

    def get_submodule(self, target: str) -> Layer:
        module = self
        for name in target.split(".") if target else ():
            module = getattr(module, name)
            if not isinstance(module, Layer):
                raise AttributeError(f"`{name}` is not a module")
        return module

    def get_parameter(self, target: str) -> Tensor:
        return self._member(target, "_parameters", "parameter")

    def get_buffer(self, target: str) -> Tensor:
        return self._member(target, "_buffers", "buffer")

    def _member(self, target: str, table: str, noun: str) -> Tensor:
        path, _, name = target.rpartition(".")
        members = getattr(self.get_submodule(path), table)
        if name not in members:
            raise AttributeError(f"`{target}` is not a {noun}")
        return members[name]

    def named_modules(
        self, memo: set[Layer] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Layer]]:
        return named_layers(self, prefix, set() if memo is None else memo, remove_duplicate)

    def modules(self, remove_duplicate: bool = True) -> Iterator[Layer]:
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def named_children(self) -> Iterator[tuple[str, Layer]]:
        seen = set()
        for name, child in private.sublayers(self).items():
            if child is not None and id(child) not in seen:
                seen.add(id(child))
                yield name, child

    def children(self) -> Iterator[Layer]:
        return (child for _, child in self.named_children())

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True, *, include_sublayers: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return named_members(self, "_parameters", prefix, recurse and include_sublayers, remove_duplicate)

    def parameters(self, recurse: bool = True, *, include_sublayers: bool = True) -> Iterator[Tensor]:
        is_usual = type(self).named_parameters is _named_parameters and "named_parameters" not in self.__dict__
        if is_usual and recurse and include_sublayers:
            return parameters_in(self)
        return (parameter for _, parameter in self.named_parameters(recurse=recurse and include_sublayers))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True, *, include_sublayers: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return named_members(self, "_buffers", prefix, recurse and include_sublayers, remove_duplicate)

    def buffers(self, recurse: bool = True, *, include_sublayers: bool = True) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers(recurse=recurse and include_sublayers))

    def apply(self: ModuleT, fn: Callable[[Layer], object]) -> ModuleT:
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def train(self: ModuleT, mode: bool = True) -> ModuleT:
        if not isinstance(mode, bool):
            raise ValueError("the training mode must be a bool")
        self.training = mode
        for child in self.children():
            layer_state.set_training(child, mode)
        return self

    def eval(self: ModuleT) -> ModuleT:
        return self.train(False)

    def requires_grad_(self: ModuleT, requires_grad: bool = True) -> ModuleT:
        for parameter in self.parameters():
            parameter.stop_gradient = not requires_grad
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        clear_gradients(self.parameters(), set_to_none)

    def _apply(self: ModuleT, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> ModuleT:
        transform_tensors(self, fn, recurse)
        return self

    def to(self: ModuleT, *args: Any, **kwargs: Any) -> ModuleT:
        device, dtype = kwargs.get("device"), kwargs.get("dtype")
        for argument in (*args, kwargs.get("tensor")):
            if isinstance(argument, Tensor):
                device, dtype = argument.device, argument.dtype
            elif isinstance(argument, paddle.dtype):
                dtype = argument
            elif argument is not None and not isinstance(argument, bool):
                device = argument
        if dtype is not None and category(dtype) < 2:
            raise TypeError(f"Module.to takes only floating-point and complex dtypes, not {dtype}")

        def convert(tensor: Tensor) -> Tensor:
            tensor = tensor if device is None else tensor.to(device)
            return (
                tensor if dtype is None or category(tensor.dtype) < 2 or tensor.dtype == dtype else tensor.astype(dtype)
            )

        return self._apply(convert)

    def _to_floating(self: ModuleT, dtype: DType) -> ModuleT:
        return self._apply(lambda tensor: tensor.astype(dtype) if category(tensor.dtype) == 2 else tensor)

    def type(self: ModuleT, dst_type: Any) -> ModuleT:
        return self._apply(lambda tensor: conversions.type(tensor, dst_type))

    def float(self: ModuleT) -> ModuleT:
        return self._to_floating(paddle.float32)

    def double(self: ModuleT) -> ModuleT:
        return self._to_floating(paddle.float64)

    def half(self: ModuleT) -> ModuleT:
        return self._to_floating(paddle.float16)

    def bfloat16(self: ModuleT) -> ModuleT:
        return self._to_floating(paddle.bfloat16)

    def cpu(self: ModuleT) -> ModuleT:
        return self._apply(lambda tensor: tensor.cpu())

    def cuda(self: ModuleT, device: Any = None) -> ModuleT:
        return self._apply(lambda tensor: tensor.cuda(device))

    def npu(self: ModuleT, device: Any = None) -> ModuleT:
        return self._apply(lambda tensor: tensor.npu(device))

    def xpu(self: ModuleT, device: Any = None) -> ModuleT:
        return self._apply(lambda tensor: tensor.xpu(device))

    def state_dict(
        self,
        destination: dict[str, Any] | None = None,
        prefix: str = "",
        keep_vars: bool = False,
        **paddle_options: Any,
    ) -> dict[str, Any]:
        if paddle_options:  # Paddle's own tools ask in Paddle's words
            return Layer.state_dict(self, destination, **paddle_options)
        return layer_state.state_dict(self, OrderedDict() if destination is None else destination, prefix, keep_vars)

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> layer_state.IncompatibleKeys:
        return layer_state.load_state_dict(self, state_dict, strict, assign)

    _save_to_state_dict = layer_state.save_own_state
    _load_from_state_dict = layer_state.load_own_state

    def extra_repr(self) -> str:
        return ""


_register_parameter = Module.register_parameter  # subclasses override it, and libraries replace it for a time
_named_parameters = Module.named_parameters
