"""`torch.func`. `vmap` loops over the batch, and every derivative is taken in reverse mode."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import paddle
from paddle import Tensor

from . import _private as private
from ._core import index_maps
from ._core.lazy import lazy_namespace
from ._core.random import snapshot
from ._core.second_order import switched
from ._core.threads import Stack
from ._ops.joining import stack
from ._ops.shapes import select
from .autograd.functional import pull_back
from .utils._pytree import tree_flatten, tree_leaves, tree_map, tree_unflatten

Function = Callable[..., Any]
_running = Stack()


def _spread(dims: Any, tree: Any) -> list[int | None]:
    """One dimension for each leaf. A number stands for all the leaves below its place."""
    return tree_leaves(tree_map(lambda dim, part: [dim] * len(tree_leaves(part)), dims, tree))


def vmap(
    func: Function,
    in_dims: Any = 0,
    out_dims: Any = 0,
    randomness: str = "error",
    *,
    chunk_size: int | None = None,  # bounds torch's memory; a loop needs no bound
) -> Function:
    def mapped(*args: Any, **kwargs: Any) -> Any:
        if not kwargs and (mask := index_maps.at_once(mapped, args)) is not None:
            return mask
        leaves, outline = tree_flatten(args)
        pairs = list(zip(leaves, _spread(in_dims, args), strict=True))
        sizes = {leaf.shape[dim] for leaf, dim in pairs if dim is not None}
        if len(sizes) != 1 or 0 in sizes:
            raise ValueError(f"vmap needs one size above zero along the mapped dimensions, but found {sorted(sizes)}")
        restore, results = snapshot(None if randomness == "same" else ()), []
        for index in range(sizes.pop()):
            restore()
            row = [leaf if dim is None else select(leaf, dim, index) for leaf, dim in pairs]
            results.append(func(*tree_unflatten(row, outline), **kwargs))
        wanted = out_dims[0] if isinstance(results[0], Tensor) and isinstance(out_dims, tuple) else out_dims
        columns = zip(_spread(wanted, results[0]), *map(tree_leaves, results), strict=True)
        joined = [column[0] if dim is None else stack(column, dim) for dim, *column in columns]
        return tree_unflatten(joined, tree_flatten(results[0])[1])

    setattr(mapped, index_maps.MAPPING, (id(mapped), func, in_dims, out_dims))
    return mapped


class _Trace:
    """One call of a function, ready to be differentiated by some of its arguments."""

    def __init__(self, func: Function, argnums: Any, has_aux: bool, args: Sequence[Any], kwargs: Any) -> None:
        self._is_nested, self._own = paddle.is_grad_enabled(), list[Any]()
        args, places = list(args), [argnums] if isinstance(argnums, int) else argnums
        with self.recording():
            for place in places:
                args[place] = tree_map(self.variable, args[place])
            self.inputs = args[argnums] if isinstance(argnums, int) else tuple(args[place] for place in places)
            result = func(*args, **kwargs)
        self.output, self.aux = (result[0], [result[1]]) if has_aux else (result, [])

    @contextmanager
    def recording(self) -> Iterator[None]:
        _running.items.append(self)
        try:
            with paddle.enable_grad(), switched(True):
                yield
        finally:
            _running.items.pop()

    def variable(self, tensor: Tensor) -> Tensor:
        if self._is_nested and not tensor.stop_gradient:
            return tensor.clone()
        variable = tensor.detach().requires_grad_().clone()
        for trace in _running.items:
            trace._own.append(private.node_of(variable))
        return variable

    def pulled_back(self, outputs: Any, vectors: Any) -> Any:
        variables, outline = tree_flatten(self.inputs)
        with self.recording():
            seeds = [*map(self.variable, tree_leaves(vectors))]  # Paddle would make leaves of them
            found = pull_back(tuple(tree_leaves(outputs)), tuple(variables), seeds, True, False)
        return self.released(tree_unflatten(found, outline))

    def released(self, tree: Any) -> Any:
        """Results stay in the graph only if they depend on something that was in it before."""
        return tree_map(lambda tensor: tensor if self._leads_outside(tensor) else tensor.detach(), tree)

    def _leads_outside(self, tensor: Tensor) -> bool:
        if tensor.stop_gradient or not self._is_nested or tensor.is_leaf:
            return self._is_nested and not tensor.stop_gradient
        own = set(map(private.address_of, self._own))
        return any(not sources for _, _, sources in private.walk_graph(private.node_of(tensor), own))  # a leaf

    def with_aux(self, *results: Any) -> Any:
        return (*results, *self.released(self.aux)) if self.aux or len(results) > 1 else results[0]


def grad_and_value(func: Function, argnums: Any = 0, has_aux: bool = False) -> Function:
    def both(*args: Any, **kwargs: Any) -> Any:
        trace = _Trace(func, argnums, has_aux, args, kwargs)
        if trace.output.ndim:
            raise RuntimeError(f"the function must return a 0-d tensor, not one of shape {list(trace.output.shape)}")
        gradients = trace.pulled_back(trace.output, paddle.ones_like(trace.output))
        return gradients, trace.with_aux(trace.released(trace.output))

    return both


def grad(func: Function, argnums: Any = 0, has_aux: bool = False) -> Function:
    def gradient(*args: Any, **kwargs: Any) -> Any:
        gradients, value = grad_and_value(func, argnums, has_aux)(*args, **kwargs)
        return (gradients, value[1]) if has_aux else gradients

    return gradient


def vjp(func: Function, *primals: Any, has_aux: bool = False) -> Any:
    trace = _Trace(func, tuple(range(len(primals))), has_aux, primals, {})
    return trace.with_aux(trace.released(trace.output), lambda cotangents: trace.pulled_back(trace.output, cotangents))


def jvp(func: Function, primals: Any, tangents: Any, *, strict: bool = False, has_aux: bool = False) -> Any:
    """The vector-Jacobian product is linear in its vector, so differentiating it there transposes it."""
    trace = _Trace(func, tuple(range(len(primals))), has_aux, primals, {})
    if strict and any(output.stop_gradient for output in tree_leaves(trace.output)):
        raise RuntimeError("an output does not depend on the inputs, which strict=True forbids")
    outputs, variables = tuple(tree_leaves(trace.output)), tuple(tree_leaves(trace.inputs))
    with trace.recording():
        probes = tuple(trace.variable(paddle.zeros_like(output)) for output in outputs)
        transposed = pull_back(outputs, variables, probes, True, False)
        product = pull_back(transposed, probes, [*map(trace.variable, tree_leaves(tangents))], True, False)
    return trace.with_aux(*trace.released((trace.output, tree_unflatten(product, tree_flatten(trace.output)[1]))))


def jacrev(func: Function, argnums: Any = 0, *, has_aux: bool = False, chunk_size: int | None = None) -> Function:
    def jacobian(*args: Any) -> Any:
        trace = _Trace(func, argnums, has_aux, args, {})

        def blocks(output: Tensor) -> Any:
            units = paddle.eye(int(output.size), dtype=output.dtype)
            rows = [trace.pulled_back(output, unit.reshape(output.shape)) for unit in units]
            return tree_map(lambda *column: stack(column).reshape([*output.shape, *column[0].shape]), *rows)

        return trace.with_aux(tree_map(blocks, trace.output))

    return jacobian


def jacfwd(func: Function, argnums: Any = 0, has_aux: bool = False, *, randomness: str = "error") -> Function:
    """The function runs once, so all columns see the same draws."""
    return jacrev(func, argnums, has_aux=has_aux)


def hessian(func: Function, argnums: Any = 0) -> Function:
    return jacrev(jacrev(func, argnums), argnums)


def stack_module_state(models: Sequence[Any]) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    def stacked(*parts: Tensor) -> Tensor:
        return stack(parts).detach().requires_grad_(not parts[0].stop_gradient)

    return tree_map(stacked, *((dict(model.named_parameters()), dict(model.named_buffers())) for model in models))


__getattr__ = lazy_namespace(__name__)
