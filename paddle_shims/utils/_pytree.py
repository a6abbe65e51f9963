"""`torch.utils._pytree`: trees of containers, to which a program can add classes of its own."""

from __future__ import annotations

from collections import OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._core.lazy import lazy_namespace

PyTree = Context = Any
IsLeaf = Callable[[Any], bool] | None
Flatten = Callable[[Any], tuple[Iterable[Any], Any]]
Unflatten = Callable[[Any, Any], Any]


class NodeDef(NamedTuple):
    type: Any
    flatten_fn: Flatten
    unflatten_fn: Unflatten
    flatten_with_keys_fn: Any = None


def _dict_flatten(d: dict[Any, Any]) -> tuple[list[Any], Any]:
    return list(d.values()), list(d)


def _dict_unflatten(values: Iterable[Any], context: Any) -> dict[Any, Any]:
    return dict(zip(context, values, strict=True))


_BUILT_IN = (
    NodeDef(tuple, lambda tree: (list(tree), None), lambda items, _: tuple(items)),
    NodeDef(list, lambda tree: (tree, None), lambda items, _: list(items)),
    NodeDef(namedtuple, lambda tree: (list(tree), type(tree)), lambda items, kind: kind._make(items)),
    NodeDef(deque, lambda tree: (list(tree), tree.maxlen), deque),
    NodeDef(dict, _dict_flatten, _dict_unflatten),
    NodeDef(OrderedDict, _dict_flatten, lambda items, keys: OrderedDict(_dict_unflatten(items, keys))),
    NodeDef(
        defaultdict,
        lambda tree: (list(tree.values()), [tree.default_factory, list(tree)]),
        lambda items, context: defaultdict(context[0], _dict_unflatten(items, context[1])),
    ),
)
SUPPORTED_NODES: dict[Any, NodeDef] = {node.type: node for node in _BUILT_IN}


def register_pytree_node(
    cls: type, flatten_fn: Flatten, unflatten_fn: Unflatten, *, flatten_with_keys_fn: Any = None, **for_export: Any
) -> None:
    """The other options say how an exported program stores the class."""
    if cls in SUPPORTED_NODES:
        raise ValueError(f"{cls} is a kind of node already")
    SUPPORTED_NODES[cls] = NodeDef(cls, flatten_fn, unflatten_fn, flatten_with_keys_fn)


def _get_node_type(tree: Any) -> Any:
    is_named = isinstance(tree, tuple) and hasattr(tree, "_make") and type(tree) not in SUPPORTED_NODES
    return namedtuple if is_named else type(tree)


@dataclass
class TreeSpec:
    type: Any
    context: Any
    children_specs: Sequence[TreeSpec]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Earlier releases stored a tree as the outline."""
        vars(self).update(vars(tree_structure(state["outline"])) if "outline" in state else state)

    @property
    def num_leaves(self) -> int:
        return 1 if self.is_leaf() else sum(child.num_leaves for child in self.children_specs)

    @property
    def num_children(self) -> int:
        return len(self.children_specs)

    def is_leaf(self) -> bool:
        return self.type is None

    def children(self) -> list[TreeSpec]:
        return list(self.children_specs)

    def unflatten(self, leaves: Iterable[Any]) -> Any:
        return tree_unflatten(leaves, self)

    def flatten_up_to(self, tree: Any) -> list[Any]:
        """The parts of a tree that stand where this one has its leaves."""
        if self.is_leaf():
            return [tree]
        if isinstance(tree, dict) and self.type in (dict, OrderedDict, defaultdict):
            parts = [tree[key] for key in (self.context[1] if self.type is defaultdict else self.context)]
        else:
            parts = list(SUPPORTED_NODES[self.type].flatten_fn(tree)[0])
        pairs = zip(self.children_specs, parts, strict=True)
        return [leaf for child, part in pairs for leaf in child.flatten_up_to(part)]

    def _filled(self, leaves: Iterator[Any]) -> Any:
        if self.is_leaf():
            return next(leaves)
        parts = [child._filled(leaves) for child in self.children_specs]
        return SUPPORTED_NODES[self.type].unflatten_fn(parts, self.context)


class LeafSpec(TreeSpec):
    def __init__(self) -> None:
        super().__init__(None, None, [])


def _outline(tree: Any, is_leaf: IsLeaf, leaves: list[Any]) -> TreeSpec:
    kind = _get_node_type(tree)
    if kind not in SUPPORTED_NODES or (is_leaf and is_leaf(tree)):
        leaves.append(tree)
        return LeafSpec()
    parts, context = SUPPORTED_NODES[kind].flatten_fn(tree)
    return TreeSpec(kind, context, [_outline(part, is_leaf, leaves) for part in parts])


def tree_flatten(tree: Any, is_leaf: IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    leaves: list[Any] = []
    return leaves, _outline(tree, is_leaf, leaves)


def tree_leaves(tree: Any, is_leaf: IsLeaf = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_structure(tree: Any, is_leaf: IsLeaf = None) -> TreeSpec:
    return tree_flatten(tree, is_leaf)[1]


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> Any:
    waiting = list(leaves)
    if len(waiting) != treespec.num_leaves:
        raise ValueError(f"the tree has {treespec.num_leaves} leaves, not {len(waiting)}")
    return treespec._filled(iter(waiting))


def tree_map(func: Callable[..., Any], tree: Any, *rests: Any, is_leaf: IsLeaf = None) -> Any:
    leaves, outline = tree_flatten(tree, is_leaf)
    rows = zip(leaves, *map(outline.flatten_up_to, rests), strict=True)
    return outline._filled(iter([func(*row) for row in rows]))


def tree_map_only(type_or_types_or_pred: Any, /, func: Callable[[Any], Any], tree: Any, is_leaf: IsLeaf = None) -> Any:
    chosen = type_or_types_or_pred
    applies = chosen if callable(chosen) and not isinstance(chosen, type) else lambda leaf: isinstance(leaf, chosen)
    return tree_map(lambda leaf: func(leaf) if applies(leaf) else leaf, tree, is_leaf=is_leaf)


__getattr__ = lazy_namespace(__name__)
