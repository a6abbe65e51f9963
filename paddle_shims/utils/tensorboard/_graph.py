"""A model's graph for TensorBoard: the operations that autograd records, grouped by the layers that run them."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ... import _private as private
from ..._core.layers import named_layers, named_members
from ._events import integer, nested


def _tensors(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _tensors(item)


def _tracked(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.detach().requires_grad_(value.is_floating_point())
    return type(value)(map(_tracked, value)) if type(value) in (list, tuple) else value


class _Graph:
    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        self.nodes: list[tuple[str, str, list[Any]]] = []
        self.scopes: list[str] = []
        self._kept: list[Any] = []  # or their addresses could be used again

    def name_leaf(self, tensor: Tensor, name: str, kind: str) -> None:
        if not tensor.stop_gradient:
            self._kept.append(alias := tensor.clone())
            _, _, (leaf,) = next(private.walk_graph(private.node_of(alias), set()))
            self.names[private.address_of(leaf)] = name
            self.nodes.append((name, kind, []))

    def claim(self, values: Any) -> None:
        """The operations behind these values that have no name yet belong to the current layer."""
        self._kept.append(values)
        for tensor in reversed(list(_tensors(values))):
            for address, node, sources in private.walk_graph(private.node_of(tensor), set(self.names)):
                kind = private.operator_of(node)
                self.names[address] = name = "/".join([*self.scopes, f"{kind}_{len(self.nodes)}"])
                self.nodes.append((name, kind, sources))

    def enter(self, name: str, layer: Layer, inputs: Any) -> None:
        self.claim(inputs)
        self.scopes.append(type(layer).__name__ + f"[{name.rpartition('.')[2]}]" * bool(name))

    def leave(self, layer: Layer, inputs: Any, outputs: Any) -> None:
        self.claim(outputs)
        self.scopes.pop()


def graph_of(model: Layer, inputs: Any) -> list[tuple[str, str, list[str]]]:
    """The name, kind and inputs of each node. The model runs once, in evaluation mode."""
    graph, given = _Graph(), _tracked(inputs)
    with contextlib.ExitStack() as stack, paddle.enable_grad():
        for name, layer in named_layers(model, "", set(), True):
            stack.callback(setattr, layer, "training", layer.training)
            stack.callback(layer.register_forward_pre_hook(functools.partial(graph.enter, name)).remove)
            stack.callback(layer.register_forward_post_hook(graph.leave).remove)
            layer.training = False
        for index, tensor in enumerate(_tensors(given)):
            graph.name_leaf(tensor, f"input/{index}", "Input")
        for name, parameter in named_members(model, "_parameters", "", True, True):
            graph.name_leaf(parameter, f"parameters/{name}", "Parameter")
        outputs = model(*given) if isinstance(given, list | tuple) else model(given)
    graph.nodes += [
        (f"output/{i}", "Output", [node]) for i, node in enumerate(map(private.node_of, _tensors(outputs))) if node
    ]
    return [(name, kind, [graph.names[private.address_of(s)] for s in sources]) for name, kind, sources in graph.nodes]


def encoded(nodes: list[tuple[str, str, list[str]]]) -> bytes:
    parts = (
        nested(1, nested(1, name), nested(2, kind), *(nested(3, s) for s in inputs)) for name, kind, inputs in nodes
    )
    return nested(4, *parts, nested(4, integer(1, 22)))  # with the version of the format
