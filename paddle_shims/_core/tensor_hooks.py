"""The hooks on the gradient of a tensor, and `retain_grad`, which comes after them all."""

from __future__ import annotations

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from . import second_order
from .aliases import unversioned
from .handles import RemovableHandle, add_hook

Hook = Callable[[Tensor], Tensor | None]


class _Pass(threading.local):
    """The backward pass that this thread is running."""

    builds_graph = False
    spent: list[_Hooks] | None = None  # the hooks that have run, if the pass frees its graph
    contexts: list[AbstractContextManager[None]] | None = None  # that have been entered
    endings: list[Callable[[bool], None]] | None = None  # of the outermost pass


_pass = _Pass()


class backward_pass:
    """Afterwards hooks are dropped with their graph: the collector cannot see one that refers to its own tensor."""

    def __init__(self, retains_graph: bool, builds_graph: bool) -> None:
        self._retains_graph, self._builds_graph = retains_graph, builds_graph

    def __enter__(self) -> None:
        self._earlier = _pass.builds_graph, _pass.spent, _pass.contexts, private.is_grad_enabled()
        changes_rules = self._builds_graph != _pass.builds_graph
        _pass.builds_graph, _pass.spent, _pass.contexts = self._builds_graph, None if self._retains_graph else [], []
        self._is_outermost = _pass.endings is None
        if self._is_outermost:
            _pass.endings = []
        # On a plug-in's device, Paddle would record the additions by which it accumulates gradients.
        private.set_grad_enabled(self._builds_graph)
        if changes_rules:
            try:
                for_rest_of_pass(second_order.building_graph(self._builds_graph))
            except BaseException:
                self._end(False)
                raise

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        try:
            if _pass.contexts:
                stack = ExitStack()
                for context in _pass.contexts:
                    stack.push(context)
                stack.__exit__(kind, error, trace)
            if self._is_outermost and isinstance(error, Exception) and (explanation := second_order.explanation(error)):
                raise explanation from None
        except BaseException:
            self._end(False)
            raise
        self._end(error is None)

    def _end(self, has_succeeded: bool) -> None:
        for hooks in _pass.spent or ():
            hooks.table.clear()
        _pass.builds_graph, _pass.spent, _pass.contexts, was_enabled = self._earlier
        private.set_grad_enabled(was_enabled)
        if self._is_outermost:
            endings, _pass.endings = _pass.endings, None
            if endings:
                with ExitStack() as stack:  # each runs, also if one raises
                    for ending in reversed(endings):
                        stack.callback(ending, has_succeeded)


def after_outermost_pass(ending: Callable[[bool], None]) -> None:
    """`ending` learns whether the pass succeeded. Paddle's own hook runs as soon as a pass within a pass ends."""
    if _pass.endings is None:
        private.after_backward(lambda: ending(True))
    elif ending not in _pass.endings:
        _pass.endings.append(ending)


def pass_builds_graph() -> bool:
    return _pass.builds_graph


def for_rest_of_pass(context: AbstractContextManager[None]) -> None:
    """Enter a context until the present backward pass ends."""
    if _pass.contexts is not None:
        context.__enter__()
        _pass.contexts.append(context)


class _Hooks:
    """What runs on the gradient of one tensor, as long as its history stays the same."""

    def __init__(self, tensor: Tensor) -> None:
        self.table: OrderedDict[int, Hook] = OrderedDict()
        self.is_of_leaf = tensor.is_leaf
        self.retaining: weakref.ref[Tensor] | None = None
        self._passing: Tensor | None = None
        private.add_gradient_hook(tensor, self.run)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # the copy of a tensor has no hooks

    def retain(self, tensor: Tensor) -> None:
        """Paddle keeps whatever passes its own hook, so the total passes there, and the gradient goes on after it."""
        self.retaining = weakref.ref(tensor)
        private.add_gradient_hook(tensor, self._total)
        tensor.retain_grads()
        private.add_gradient_hook(tensor, self._onward)

    def run(self, gradient: Tensor) -> Tensor:
        if _pass.spent is not None and not self.is_of_leaf:
            _pass.spent.append(self)
        with paddle.set_grad_enabled(_pass.builds_graph):  # Paddle always records in a hook
            for hook in list(self.table.values()):
                is_plain = gradient.is_dense() and (gradient.is_leaf or not _pass.builds_graph)
                result = hook(unversioned(gradient) if is_plain else gradient)
                gradient = gradient if result is None else result
        return gradient

    def _total(self, gradient: Tensor) -> Tensor:
        self._passing = gradient
        tensor = self.retaining and self.retaining()
        if tensor is None:
            return gradient
        earlier = private.stored_gradient(tensor)
        with paddle.set_grad_enabled(_pass.builds_graph):
            return gradient + earlier if earlier is not None and private.has_memory(earlier) else gradient.clone()

    def _onward(self, total: Tensor) -> Tensor | None:
        gradient, self._passing = self._passing, None
        return gradient


_hooks_of_parameters: dict[int, _Hooks] = {}  # by identity, since the attributes of a parameter are saved with it


def _hooks_of(tensor: Tensor) -> _Hooks:
    if not isinstance(tensor, paddle.nn.Parameter):
        hooks: _Hooks | None = getattr(tensor, "_hooks", None)
        if hooks is None:
            hooks = tensor._hooks = _Hooks(tensor)
        return hooks
    if id(tensor) not in _hooks_of_parameters:
        _hooks_of_parameters[id(tensor)] = _Hooks(tensor)
        weakref.finalize(tensor, _hooks_of_parameters.pop, id(tensor))
    return _hooks_of_parameters[id(tensor)]


def register_hook(self: Tensor, hook: Hook) -> RemovableHandle:
    if self.stop_gradient:
        raise RuntimeError("a tensor that requires no gradient cannot have a hook for one")
    return add_hook(_hooks_of(self).table, hook)


def through_hooks_of_leaf(tensor: Tensor, gradient: Tensor) -> Tensor:
    """`paddle.grad` stops before the hooks of a leaf."""
    hooks = _hooks_of_parameters.get(id(tensor)) or getattr(tensor, "_hooks", None)
    return hooks.run(gradient) if hooks and tensor.is_leaf else gradient


def retain_grad(tensor: Tensor) -> None:
    if tensor.stop_gradient:
        raise RuntimeError("cannot retain the gradient of a tensor that does not require one")
    if not tensor.is_leaf and not retains_grad(tensor):
        _hooks_of(tensor).retain(tensor)


def retains_grad(tensor: Tensor) -> bool:
    return getattr(getattr(tensor, "_hooks", None), "retaining", None) is not None


def keeping_retention(tensor: Tensor) -> AbstractContextManager[None]:
    """For a block that gives a tensor a new history. As in torch, hooks stay with the old, and `retain_grad` moves."""
    return _moving_retention(tensor) if getattr(tensor, "_hooks", None) else nullcontext()


@contextmanager
def _moving_retention(tensor: Tensor) -> Iterator[None]:
    was_retaining = retains_grad(tensor)
    vars(tensor).pop("_hooks").retaining = None
    yield
    if was_retaining and not tensor.stop_gradient:
        retain_grad(tensor)
