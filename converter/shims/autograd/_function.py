"""`torch.autograd.Function`, run through a Paddle `PyLayer`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.dtypes import cast, category
from .._core.tensors import is_tensor, is_tracked
from .._core.writing import rebind, unversioned

__all__ = ["Function", "FunctionCtx", "InplaceFunction", "once_differentiable"]


class FunctionCtx:
    needs_input_grad: tuple[bool, ...] = ()
    saved_tensors: tuple[Any, ...] = ()
    _dirty: tuple[Tensor, ...] = ()
    _non_differentiable: tuple[Tensor, ...] = ()
    _materializes = True

    @property
    def saved_variables(self) -> tuple[Any, ...]:
        return self.saved_tensors

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        self.saved_tensors = tensors

    def mark_dirty(self, *args: Tensor) -> None:
        self._dirty = args

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self._non_differentiable = args

    def set_materialize_grads(self, value: bool) -> None:
        self._materializes = value


class Function(FunctionCtx):
    """As in torch, the context that `forward` receives is not an instance of the subclass."""

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a Function must define forward")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("a Function must define backward or vjp to be differentiated")

    vjp = backward
    setup_context: Callable[..., None] | None = None

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        if kwargs or cls.setup_context:
            skipped = () if cls.setup_context else (None,)
            bound = inspect.signature(cls.forward).bind(*skipped, *args, **kwargs)
            if cls.setup_context:
                bound.apply_defaults()
            args, kwargs = bound.args[len(skipped) :], bound.kwargs
        return _Call(cls, args, kwargs).run()


class InplaceFunction(Function):
    def __init__(self, inplace: bool = False) -> None:
        self.inplace = inplace


def once_differentiable(fn: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(fn)
    def backward(ctx: Any, *args: Any) -> Any:
        with paddle.no_grad():
            return fn(ctx, *args)

    return backward


def _contains(tensors: Any, tensor: object) -> bool:
    return any(tensor is other for other in tensors)


class _Call:
    """One application. Paddle sees only the tensors that need a gradient and the outputs that can have one."""

    def __init__(self, function: type[Function], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs
        self.context = FunctionCtx()
        self.context.needs_input_grad = tuple(is_tensor(value) and not value.stop_gradient for value in args)
        self.tracked = [index for index, value in enumerate(args) if is_tracked(value)]
        self.inputs = [(list(args[index].shape), args[index].dtype) for index in self.tracked]
        self.outputs: list[Any] = []
        self.is_tuple = False
        self.differentiable: list[int] = []
        self.layouts: list[tuple[list[int], Any] | None] = []

    def run(self) -> Any:
        if not self.tracked:
            with paddle.no_grad():
                self._compute()
            results = [self._untracked(output) for output in self.outputs]
            return tuple(results) if self.is_tuple else results[0]
        _, *tracked = _Bridge.apply(self, [self.args[index] for index in self.tracked])
        results = [self._untracked(output) for output in self.outputs]
        for index, result in zip(self.differentiable, tracked, strict=True):
            is_dirty = _contains(self.context._dirty, self.outputs[index])
            results[index] = rebind(self.outputs[index], result) if is_dirty else result
        self.args, self.outputs, self.context._dirty = (), [], ()  # the graph must not keep them alive
        return tuple(results) if self.is_tuple else results[0]

    def _compute(self) -> None:
        if self.function.setup_context:
            result = self.function.forward(*self.args, **self.kwargs)
            self.function.setup_context(self.context, self.args, result)
        else:
            result = self.function.forward(self.context, *self.args, **self.kwargs)
        self.is_tuple = isinstance(result, tuple)
        self.outputs = list(result) if self.is_tuple else [result]

    def _untracked(self, output: Any) -> Any:
        is_kept = not is_tensor(output) or output.stop_gradient or _contains(self.context._dirty, output)
        return output if is_kept else output.detach()

    def forward(self, ctx: Any) -> tuple[Tensor, ...]:
        self._compute()
        context = self.context
        self.layouts = [(list(out.shape), out.dtype) if is_tensor(out) else None for out in self.outputs]
        self.differentiable = [
            index
            for index, out in enumerate(self.outputs)
            if is_tensor(out) and category(out.dtype) > 1 and not _contains(context._non_differentiable, out)
        ]
        # Paddle takes a returned input for one that was changed in place, so it gets new objects.
        fresh = {index: unversioned(self.outputs[index]) for index in self.differentiable}
        made = {id(self.outputs[i]): tensor for i, tensor in fresh.items() if not _contains(self.args, self.outputs[i])}
        ctx.save_for_backward(*(made.get(id(tensor), tensor) for tensor in context.saved_tensors))
        ctx.set_materialize_grads(False)
        context.saved_tensors, context._non_differentiable = (), ()
        return paddle.zeros([]), *fresh.values()  # Paddle refuses a layer without an output

    def backward(self, ctx: Any, received: tuple[Tensor | None, ...]) -> tuple[Tensor, ...]:
        context = self.context
        if not paddle.is_grad_enabled():  # Paddle's gradients claim to need one even outside a graph
            received = tuple(gradient if gradient is None else gradient.detach() for gradient in received)
        gradients = dict(zip(self.differentiable, received, strict=True))
        grad_outputs = [
            paddle.zeros(*layout)
            if gradients.get(index) is None and layout and context._materializes
            else gradients.get(index)
            for index, layout in enumerate(self.layouts)
        ]
        context.saved_tensors = tuple(ctx.saved_tensor())
        backward = self.function.vjp if self.function.backward is Function.backward else self.function.backward
        try:
            result = backward(context, *grad_outputs)
        finally:
            context.saved_tensors = ()
        results = result if isinstance(result, tuple) else (result,)
        expected = len(context.needs_input_grad)
        if len(results) < expected or any(extra is not None for extra in results[expected:]):
            raise RuntimeError(f"{self.function.__name__}.backward returned {len(results)} gradients, not {expected}")
        return tuple(_fitted(results[index], *layout) for index, layout in zip(self.tracked, self.inputs, strict=True))


def _fitted(gradient: Tensor | None, shape: list[int], dtype: Any) -> Tensor | None:
    """torch sums a gradient over the dimensions that were broadcast, and casts it."""
    if gradient is None:
        return None
    if list(gradient.shape) != shape:
        if list(paddle.broadcast_shape(gradient.shape, shape)) != list(gradient.shape):
            raise RuntimeError(f"a gradient of shape {list(gradient.shape)} does not fit an input of shape {shape}")
        extra = gradient.ndim - len(shape)
        axes = [axis for axis in range(gradient.ndim) if axis < extra or shape[axis - extra] == 1]
        gradient = gradient.sum(axes).reshape(shape)
    return cast(gradient, dtype)


class _Bridge(paddle.autograd.PyLayer):
    """The tensors come as one list: of separate ones, `paddle.grad` refuses the gradients that it has no use for."""

    @staticmethod
    def forward(ctx: Any, call: _Call, tensors: list[Tensor]) -> tuple[Tensor, ...]:
        ctx.call = call
        return call.forward(ctx)

    @staticmethod
    def backward(ctx: Any, _: Tensor | None, *received: Tensor | None) -> Any:
        return (list(ctx.call.backward(ctx, received)),)
