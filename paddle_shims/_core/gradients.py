"""The gradient that a tensor holds: reading it, clearing it, and the backward pass that adds to it."""

from __future__ import annotations

import gc
import sys
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from . import second_order
from .aliases import anchor, unversioned
from .dtypes import cast
from .tensor_hooks import backward_pass, register_hook, retain_grad, through_hooks_of_leaf
from .tensors import is_tensor

# Their method `accumulated` learns of the gradients that `backward(inputs=...)` has added behind Paddle's back.
# A dict, since every process of a job must meet them in the same order.
ACCUMULATION_WATCHERS: weakref.WeakKeyDictionary[Any, None] = weakref.WeakKeyDictionary()
_one_at_a_time = threading.RLock()  # `paddle.grad` keeps its state in one object for the whole process


def gradient_of(tensor: Tensor) -> Tensor | None:
    """The gradient as torch has it: outside the graph, writable, and alive after `tensor.grad = None`."""
    gradient = private.stored_gradient(tensor)
    if gradient is None or not private.has_memory(gradient):
        is_empty = 0 in tensor.shape and tensor.grad is not None  # which needs no memory
        return paddle.zeros_like(tensor) if is_empty else None
    if not gradient.is_dense():
        return gradient
    if gradient.is_leaf:
        return unversioned(gradient)
    with paddle.enable_grad():
        return gradient.unsqueeze(0).squeeze(0)  # a view, which keeps the graph that `create_graph` built


def set_gradient(tensor: Tensor, gradient: Tensor | None) -> None:
    """Make `gradient` itself the gradient. Paddle would copy it into the old one, which others may still hold."""
    if gradient is not None and list(gradient.shape) != list(tensor.shape):
        raise RuntimeError(f"a gradient of shape {list(gradient.shape)} does not fit a tensor of {list(tensor.shape)}")
    clear_gradients([tensor], set_to_none=True)
    if gradient is None:
        return
    if not gradient.is_leaf and not gradient.stop_gradient and tensor.is_leaf and not tensor.stop_gradient:
        with paddle.enable_grad():
            private.backward_with_graph([tensor + 0], [gradient], True)  # assigning would cut it from its graph
        return
    tensor.grad = anchor(gradient).detach()
    if gradient.is_dense() and gradient.is_contiguous():
        private.share_memory_of(gradient, private.stored_gradient(tensor))


def clear_gradients(tensors: Iterable[Tensor], set_to_none: bool) -> None:
    for tensor in tensors:
        if private.stored_gradient(tensor) is not None:
            tensor.clear_gradient(not set_to_none)  # Paddle ignores the keyword form


def as_tensors(value: Any) -> list[Any]:
    """One tensor, or several, as a list."""
    if isinstance(value, Mapping):
        return list(value.values())
    return [value] if value is None or is_tensor(value) else list(value)


def seeds_for(outputs: Sequence[Tensor], gradients: Sequence[Tensor | None]) -> list[Tensor]:
    """The gradients that a backward pass starts from. Paddle would accept what torch refuses here."""
    seeds = []
    for output, gradient in zip(outputs, gradients, strict=True):
        if output.stop_gradient:
            raise RuntimeError("cannot differentiate a tensor that does not require a gradient")
        if gradient is None and any(size != 1 for size in output.shape):
            raise RuntimeError("a gradient can be left out only for an output of one element")
        seeds.append(paddle.ones_like(output) if gradient is None else cast(gradient, output.dtype))
    return seeds


def run_backward(
    outputs: Sequence[Tensor], gradients: Sequence[Tensor | None], retain: bool | None, create_graph: bool, inputs: Any
) -> None:
    """Add to the `.grad` of the leaves, or of `inputs` alone."""
    seeds = seeds_for(outputs, gradients)
    retain, create_graph = bool(create_graph if retain is None else retain), bool(create_graph)
    if inputs is None:
        _require_recorded(outputs, create_graph)
        with backward_pass(retain, create_graph):
            (_backward_with_graph if create_graph else paddle.autograd.backward)(list(outputs), seeds, retain)
    else:
        targets = list({id(tensor): tensor for tensor in as_tensors(inputs)}.values())
        if not targets:
            raise RuntimeError("`inputs` of a backward pass cannot be empty")
        for target in targets:
            retain_grad(target)
        found = gradients_of(outputs, targets, seeds, retain, create_graph)
        for target, gradient in zip(targets, found, strict=True):
            if gradient is not None and target.is_leaf:
                _accumulate(target, gradient_of(target), gradient, create_graph)
        for watcher in ACCUMULATION_WATCHERS:
            watcher.accumulated([target for target, new in zip(targets, found, strict=True) if new is not None])


Differentiate = Callable[[Sequence[Tensor], list[Tensor], list[Tensor], bool, bool], list[Tensor | None]]


class _Partial(threading.local):
    """The `paddle.grad` that this thread is running."""

    is_running = False
    set_aside: list[tuple[Tensor, Tensor]] | None = None  # the gradients of all leaves, once a pass runs inside it


_partial = _Partial()


def _also_inside_itself(outermost: Differentiate) -> Differentiate:
    """`paddle.grad` crashes inside another, as where the backward of a `Function` calls it.

    So an inner call runs a whole pass, and what that adds to the leaves is taken back when the outer call ends.
    """

    def differentiate(
        outputs: Sequence[Tensor], inputs: list[Tensor], seeds: list[Tensor], retain: bool, create_graph: bool
    ) -> list[Tensor | None]:
        if _partial.is_running:
            if _partial.set_aside is None:
                _partial.set_aside = _take_gradients()
            return _caught_in_whole_pass(outputs, inputs, seeds, create_graph)
        _partial.is_running = True
        try:
            return outermost(outputs, inputs, seeds, retain, create_graph)
        finally:
            held, _partial.set_aside, _partial.is_running = _partial.set_aside, None, False
            if held is not None:
                _take_gradients()
                for leaf, gradient in held:
                    set_gradient(leaf, gradient)

    return differentiate


def _caught_in_whole_pass(
    outputs: Sequence[Tensor], inputs: list[Tensor], seeds: list[Tensor], create_graph: bool
) -> list[Tensor | None]:
    caught: dict[int, Tensor] = {}
    with ExitStack() as hooks, backward_pass(True, create_graph):
        for tensor in inputs:
            catch = partial(lambda key, gradient: caught.update({key: gradient.clone()}), id(tensor))
            hooks.callback(register_hook(tensor, catch).remove)
        (private.backward_with_graph if create_graph else paddle.autograd.backward)(list(outputs), seeds, True)
    return [caught.get(id(tensor)) for tensor in inputs]


def _take_gradients() -> list[tuple[Tensor, Tensor]]:
    held = [(leaf, gradient) for leaf in _live_leaves() if (gradient := gradient_of(leaf)) is not None]
    clear_gradients((leaf for leaf, _ in held), set_to_none=True)
    return held


@_also_inside_itself
def gradients_of(
    outputs: Sequence[Tensor], inputs: list[Tensor], seeds: list[Tensor], retain: bool, create_graph: bool
) -> list[Tensor | None]:
    """For distinct inputs, after their hooks. None for one that the outputs do not depend on."""
    _require_recorded(outputs, create_graph)
    with _one_at_a_time, backward_pass(True, create_graph):  # the graph behind the inputs stays
        found = paddle.grad(list(outputs), inputs, seeds, retain, create_graph, allow_unused=True)
        if create_graph:  # Paddle's nodes can abort on the graph of a gradient without elements
            found = [x * 0 if new is not None and 0 in x.shape else new for x, new in zip(inputs, found, strict=True)]
        return [new if new is None else through_hooks_of_leaf(x, new) for x, new in zip(inputs, found, strict=True)]


def _require_recorded(outputs: Sequence[Tensor], create_graph: bool) -> None:
    if create_graph and not second_order.is_on() and any(output.is_complex() for output in outputs):
        raise NotImplementedError(second_order.too_late("an operator on complex numbers"))


def _backward_with_graph(outputs: Sequence[Tensor], seeds: list[Tensor], retain: bool) -> None:
    """Paddle adds to an existing gradient outside the graph, so those are set aside and added afterwards."""
    held = _take_gradients()
    private.backward_with_graph(list(outputs), seeds, retain)
    for leaf, earlier in held:
        _accumulate(leaf, earlier, gradient_of(leaf), create_graph=True)


def _live_leaves() -> Iterable[Tensor]:
    """Paddle's graph does not lead back to its leaves."""
    holders = gc.get_objects()
    found = {id(item): item for item in (*holders, *gc.get_referents(*holders)) if issubclass(type(item), Tensor)}
    frame = sys._getframe()
    while frame := frame.f_back:  # type: ignore[assignment]
        found.update({id(item): item for item in frame.f_locals.values() if issubclass(type(item), Tensor)})
    return [tensor for tensor in found.values() if tensor.is_leaf and not tensor.stop_gradient]


def _accumulate(target: Tensor, earlier: Tensor | None, new: Tensor | None, create_graph: bool) -> None:
    with paddle.set_grad_enabled(create_graph):
        set_gradient(
            target, new.clone() if earlier is None and new is not None else earlier if new is None else earlier + new
        )
