"""`torch.autograd.Function`, run through a Paddle `PyLayer`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import second_order
from .._core.aliases import add_alias, anchor, fresh_body
from .._core.custom_nodes import CustomNode, save
from .._core.dtypes import cast, category
from .._core.saving import as_it_is_now
from .._core.tensors import is_eager, is_sparse_stand_in, is_tensor, is_tracked
from .._core.writing import take_history

__all__ = ["Function", "FunctionCtx", "InplaceFunction", "once_differentiable"]

_NOTHING = paddle.empty([0], device="cpu")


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


def _is_dense(value: object) -> bool:
    return is_eager(value) and not is_sparse_stand_in(value)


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
        self.saved: list[_Saved] = []
        self.sources: list[Tensor] = []

    def run(self) -> Any:
        if not self.tracked:
            with paddle.no_grad():
                self._compute()
            results = [self._untracked(output) for output in self.outputs]
            return tuple(results) if self.is_tuple else results[0]
        # Paddle knows its inputs by the addresses of their bodies, which a write in `forward` must not free.
        _, *tracked = _Bridge.run(self, [private.twin(self.args[index]) for index in self.tracked])
        results = [self._untracked(output) for output in self.outputs]
        for index, result in zip(self.differentiable, tracked, strict=True):
            is_dirty = _contains(self.context._dirty, self.outputs[index])
            output = self.outputs[index]
            results[index] = take_history(output, result) if is_dirty else add_alias(result, output)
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
        fresh = {index: fresh_body(self.outputs[index]) for index in self.differentiable}
        made = {id(self.outputs[i]): i for i in fresh if not self._is_plain_input(self.outputs[i])}
        self.saved = [_Saved(tensor, made.get(id(tensor))) for tensor in context.saved_tensors]
        save(ctx, *(private.detached(x) if _is_dense(x) else x for x in context.saved_tensors))
        if second_order.is_on() and any(saved.output is not None for saved in self.saved):
            self.sources = [as_it_is_now(self.args[index]) for index in self.tracked]
        ctx.set_materialize_grads(False)
        context.saved_tensors, context._non_differentiable = (), ()
        return paddle.zeros([]), *fresh.values()  # Paddle refuses a layer without an output

    def _is_plain_input(self, tensor: Tensor) -> bool:
        return _contains(self.args, tensor) and not _contains(self.context._dirty, tensor)

    def _with_outputs_in_graph(self, restored: tuple[Any, ...], values: tuple[Any, ...]) -> tuple[Any, ...]:
        """A node cannot hold its own outputs and be freed, so for a second derivative they get a new one."""
        kept = {saved.output: value for saved, value in zip(self.saved, values, strict=True)}
        outputs = [fresh_body(kept[i]) if i in kept else paddle.zeros([]) for i in self.differentiable]
        _, *tracked = _Bridge.run(_Replay(self, outputs, values), self.sources)
        in_graph = dict(zip(self.differentiable, tracked, strict=True))
        return tuple(in_graph.get(saved.output, x) for saved, x in zip(self.saved, restored, strict=True))  # type: ignore[arg-type]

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
        values = tuple(ctx.saved_tensor())
        context.saved_tensors = tuple(saved.restored(value) for saved, value in zip(self.saved, values, strict=True))
        if self.sources and paddle.is_grad_enabled():
            context.saved_tensors = self._with_outputs_in_graph(context.saved_tensors, values)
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


class _Replay:
    """The same application again, from what it saved."""

    def __init__(self, call: _Call, outputs: list[Tensor], saved: tuple[Any, ...]) -> None:
        self.backward, self.outputs, self.saved = call.backward, outputs, saved

    def forward(self, ctx: Any) -> tuple[Tensor, ...]:
        save(ctx, *self.saved)
        ctx.set_materialize_grads(False)
        outputs, self.outputs = self.outputs, []
        return paddle.zeros([]), *outputs


class _Saved:
    """All of a saved tensor but its elements. Those go through Paddle, so that checkpointing can drop them."""

    def __init__(self, value: Any, output: int | None) -> None:
        self.output, self.holder, self.version = output, None, None
        if not _is_dense(value) or output is not None:
            return
        self.holder, self.version = as_it_is_now(value), value.inplace_version
        if self.holder is not value:
            private.set_body(self.holder, _NOTHING)

    def restored(self, elements: Any) -> Any:
        if self.output is not None:
            return private.detached(elements).requires_grad_()
        if self.holder is None:
            return elements
        is_emptied = private.shares_body(self.holder, _NOTHING)
        if (elements if is_emptied else self.holder).inplace_version > self.version:
            raise RuntimeError("a tensor that was saved for the backward pass has been changed in place since")
        if not is_emptied:
            return self.holder
        tensor = as_it_is_now(self.holder)
        private.set_body(tensor, elements)
        return anchor(tensor)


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


class _Bridge(CustomNode):
    """The tensors come as one list: of separate ones, `paddle.grad` refuses the gradients that it has no use for."""

    @staticmethod
    def forward(ctx: Any, call: _Call | _Replay, tensors: list[Tensor]) -> tuple[Tensor, ...]:
        ctx.call = call
        return call.forward(ctx)

    @staticmethod
    def backward(ctx: Any, _: Tensor | None, *received: Tensor | None) -> Any:
        return (list(ctx.call.backward(ctx, received)),)
