"""`torch.library`: operators that a program defines in Python. No compiler looks at them, so they are functions."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any

import paddle

from ._core.devices import device
from ._core.lazy import lazy_namespace
from ._core.tensors import is_eager, is_tracked
from .autograd import Function

Kernel = Callable[..., Any]
_operators: dict[str, CustomOpDef] = {}


class CustomOpDef:
    def __init__(self, name: str, function: Kernel, device_types: str | Iterable[str] | None) -> None:
        functools.update_wrapper(self, function)
        self._qualname, self._signature = name, inspect.signature(function)
        self._kernels: dict[str | None, Kernel] = {}
        self._gradient: tuple[Kernel, Kernel | None] | None = None
        self.register_kernel(device_types, function)
        _operators[name] = self

    @property
    def default(self) -> CustomOpDef:
        return self

    def register_kernel(self, device_types: str | Iterable[str] | None, fn: Kernel | None = None, /) -> Any:
        if fn is None:
            return functools.partial(self.register_kernel, device_types)
        kinds = [device_types] if device_types is None or isinstance(device_types, str) else device_types
        self._kernels.update(dict.fromkeys(kinds, fn))
        return fn

    def register_fake(self, fn: Kernel, /) -> Kernel:
        self._kernels["meta"] = fn
        return fn

    def register_autograd(self, backward: Kernel, /, *, setup_context: Kernel | None = None) -> None:
        self._gradient = backward, setup_context

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        call = self._signature.bind(*args, **kwargs)
        call.apply_defaults()
        tensors = [value for value in paddle.utils.flatten(list(call.arguments.values())) if is_eager(value)]
        kinds = [device(tensor.place).type for tensor in tensors]
        kind = next((kind for kind in kinds if kind != "cpu"), "cpu")
        if (kernel := self._kernels.get(kind) or self._kernels.get(None)) is None:
            raise NotImplementedError(f"{self._qualname} has no kernel for the device {kind!r}")
        if self._gradient is None or not is_tracked(*tensors):
            return kernel(*call.args, **call.kwargs)
        if sum(map(is_tracked, tensors)) > sum(map(is_tracked, call.args)):
            raise NotImplementedError(f"{self._qualname} takes a list of tensors that need gradients; pass them singly")
        return _Call.apply(*call.args, (kernel, call.kwargs, *self._gradient))

    def __repr__(self) -> str:
        return f"<CustomOpDef({self._qualname})>"


class _Call(Function):
    @staticmethod
    def forward(ctx: Any, *args: Any) -> Any:
        *inputs, (kernel, keywords, ctx._backward, setup_context) = args
        ctx.needs_input_grad = ctx.needs_input_grad[:-1]
        output = kernel(*inputs, **keywords)
        if setup_context is not None:
            setup_context(
                ctx=ctx, inputs=tuple(inputs), output=output, **{"keyword_only_inputs": keywords} if keywords else {}
            )
        return output

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        found = ctx._backward(ctx, *gradients)
        return (*(found if isinstance(found, tuple) else (found,)), None)


def custom_op(
    name: str,
    fn: Kernel | None = None,
    /,
    *,
    mutates_args: Any,
    device_types: str | Iterable[str] | None = None,
    schema: str | None = None,
    tags: Any = None,
) -> Any:
    """`mutates_args`, `schema` and `tags` describe the function to torch's compiler."""
    define = functools.partial(CustomOpDef, name, device_types=device_types)
    return define if fn is None else define(fn)


def _find(op: str | CustomOpDef) -> CustomOpDef:
    if isinstance(op, str) and op not in _operators:
        raise RuntimeError(f"no operator {op} has been defined with custom_op")
    return _operators[op] if isinstance(op, str) else op


def register_fake(op: Any, func: Kernel | None = None, /, *, lib: Any = None, allow_override: bool = True) -> Any:
    return _find(op).register_fake if func is None else _find(op).register_fake(func)


def register_kernel(op: Any, device_types: Any, func: Kernel | None = None, /, *, lib: Any = None) -> Any:
    return _find(op).register_kernel(device_types, func)


def register_autograd(op: Any, backward: Kernel, /, *, setup_context: Kernel | None = None, lib: Any = None) -> None:
    _find(op).register_autograd(backward, setup_context=setup_context)


class _Operators:
    """`torch.ops`, and each namespace in it."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "_prefix":
            raise AttributeError(name)
        if not self._prefix:
            return _Operators(f"{name}::")
        if self._prefix + name not in _operators:
            raise AttributeError(f"no operator {self._prefix}{name} has been defined with custom_op")
        return _operators[self._prefix + name]


ops = _Operators()

__getattr__ = lazy_namespace(__name__)
