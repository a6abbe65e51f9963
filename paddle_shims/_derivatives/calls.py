"""One call of a kernel as a node that can be differentiated any number of times.

The kernel runs on leaves of an inner graph, so its result and its plain gradient stay Paddle's own. Only a pass that
builds a graph asks the kernel's rule, which writes the gradient in operators that are differentiable in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import origins
from .._core.aliases import add_view, fresh_body, shows_same_memory
from .._core.custom_nodes import CustomNode, hold_until_freed, pass_retains_graph
from .._core.dtypes import COMPLEX, FLOATS
from .._core.inner_graphs import Gradients, InnerGraph
from .._core.patching import Function
from .._core.saving import Kept, as_it_is_now
from .._core.second_order import switched

Place = tuple[int, int | None]  # the position of an argument, and that inside it if it is a list
_DIFFERENTIABLE = frozenset(map(id, (*FLOATS, *COMPLEX)))  # by identity: hashing a dtype is slow
_NOTHING = paddle.empty([0], device="cpu")


class Rule(NamedTuple):
    gradients: Callable[
        [Call, Gradients], Sequence[Tensor | None]
    ]  # for the tracked operands, from those of the results
    reads_operands: bool = True
    reads_indices: bool = False  # the results that have no gradient
    outlasts_passes: bool = False


def _is_operand(value: Any) -> bool:
    return issubclass(type(value), Tensor) and id(value.dtype) in _DIFFERENTIABLE


def _operands_of(args: Sequence[Any]) -> dict[Place, Tensor]:
    found: dict[Place, Tensor] = {}
    for position, value in enumerate(args):
        if type(value) in (list, tuple):
            found.update({(position, index): item for index, item in enumerate(value) if _is_operand(item)})
        elif _is_operand(value):
            found[position, None] = value
    return found


def parts_of(result: Any) -> list[Any]:
    """What a kernel returns, as a flat list."""
    return [part for item in result for part in parts_of(item)] if type(result) in (list, tuple) else [result]


def _frozen(value: Any) -> Any:
    """The caller may go on to change a list or a tensor of indices."""
    return type(value)(map(_frozen, value)) if type(value) in (list, tuple) else as_it_is_now(value)


def _rebuilt(model: Any, parts: Any) -> Any:
    return type(model)(_rebuilt(item, parts) for item in model) if type(model) in (list, tuple) else next(parts)


class Call:
    """*Operands* are the floating and complex tensors among the arguments. *Results* are those with a gradient."""

    def __init__(
        self, kernel: Function, rule: Rule, args: Sequence[Any], kwargs: dict[str, Any], operands: dict[Place, Tensor]
    ) -> None:
        self.kernel, self.rule, self.kwargs, self.places = kernel, rule, kwargs, list(operands)
        self._args = args
        self._args = _frozen(self.arguments([None] * len(operands)))
        self.tracked = [index for index, operand in enumerate(operands.values()) if not operand.stop_gradient]
        self.kept = [Kept(operand, rule.reads_operands) for operand in operands.values()]
        self.graph = InnerGraph()
        self.result_places: list[int] = []  # among all that the kernel returns
        self.indices: list[Any] = []

    def operand(self, index: int) -> Tensor:
        return self.kept[index].tensor()

    def operands(self) -> list[Tensor]:
        return [kept.tensor() for kept in self.kept]

    def arguments(self, operands: Sequence[Any]) -> list[Any]:
        """The arguments, with other operands."""
        args = list(self._args)
        for (position, index), operand in zip(self.places, operands, strict=True):
            if index is None:
                args[position] = operand
            else:
                args[position] = [*args[position][:index], operand, *args[position][index + 1 :]]
        return args

    def plain_result(self, operands: Sequence[Tensor]) -> Any:
        with switched(False):
            return self.kernel(*self.arguments(operands), **self.kwargs)

    def plain_gradients(self, received: Gradients) -> list[Tensor]:
        """Paddle's own, outside any graph."""
        return [*map(private.detached, self._filled(self.graph.gradients(received)))]

    def backward(self, received: Gradients) -> list[Tensor]:
        if paddle.is_grad_enabled() and any(gradient is not None for gradient in received):
            with switched(True):
                return self._filled(self.rule.gradients(self, received))
        return self._filled(self.graph.gradients(received, self.rule.outlasts_passes or pass_retains_graph()))

    def _filled(self, gradients: Sequence[Tensor | None]) -> list[Tensor]:
        """Some of Paddle's nodes abort on a gradient that is left out."""
        pairs = zip(self.tracked, gradients, strict=True)
        return [self.kept[index].zeros() if gradient is None else gradient for index, gradient in pairs]


def differentiable_call(kernel: Function, rule: Rule, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """`kernel(*args, **kwargs)`. The kernel must not write to an operand that needs a gradient."""
    found = _operands_of(args)
    operands = list(found.values())
    tracked = [operand for operand in operands if not operand.stop_gradient]
    if not tracked or not paddle.is_grad_enabled() or not all(operand.is_dense() for operand in operands):
        return kernel(*args, **kwargs)
    call = Call(kernel, rule, args, kwargs, found)
    leaves = [operand if operand.stop_gradient else _leaf(call.graph, operand) for operand in operands]
    result = call.plain_result(leaves)
    parts = parts_of(result)
    call.result_places = [place for place, part in enumerate(parts) if _has_gradient(part)]
    inner = [parts[place] for place in call.result_places]
    parts = [private.detached(part) if type(part) is Tensor and not part.stop_gradient else part for part in parts]
    if rule.reads_indices:
        call.indices = [as_it_is_now(part) for place, part in enumerate(parts) if place not in call.result_places]
    call.graph.results = [*map(private.twin, inner)]
    outers = with_backward(inner, tracked, call.backward, rule.reads_operands)
    for place, own, outer, root in zip(call.result_places, inner, outers, call.graph.results, strict=True):
        private.set_body(outer, own)
        private.set_body(root, _NOTHING)  # the inner graph keeps only what Paddle's backward reads
        if shows_same_memory(outer, operands[0]):
            add_view(outer, operands[0])
        origins.inherit(outer, own)
        parts[place] = outer
    return _rebuilt(result, iter(parts))


def _leaf(graph: InnerGraph, operand: Tensor) -> Tensor:
    leaf = graph.leaf(operand)
    return origins.rectified(leaf) if origins.is_rectified(operand) else leaf


def _has_gradient(part: Any) -> bool:
    return _is_operand(part) and not part.stop_gradient and (private.has_memory(part) or 0 in part.shape)


def with_backward(
    values: Sequence[Tensor],
    sources: list[Tensor],
    backward: Callable[[Gradients], Sequence[Tensor]],
    holds_tensors: bool = True,
) -> Sequence[Tensor]:
    """Tensors on the memory of `values`. `backward` gives the gradients of `sources` from theirs."""
    if not values:
        return ()
    results = _Node.run(lambda: tuple(map(fresh_body, values)), backward, holds_tensors, sources)
    return results if isinstance(results, tuple | list) else (results,)


class _Node(CustomNode):
    """The tensors come as one list: of separate ones, `paddle.grad` refuses the gradients that it has no use for."""

    @staticmethod
    def forward(
        ctx: Any, results: Function, backward: Function, holds_tensors: bool, sources: list[Tensor]
    ) -> tuple[Tensor, ...]:
        ctx.pull_back = backward
        if holds_tensors:
            hold_until_freed(ctx)
        ctx.set_materialize_grads(False)
        return results()

    @staticmethod
    def backward(ctx: Any, *received: Tensor | None) -> tuple[Gradients]:
        return (list(ctx.pull_back(list(received))),)
