"""`torch.utils._pytree`, for trees of tuples, lists and dicts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from .._core.lazy import lazy_namespace

IsLeaf = Callable[[Any], bool] | None
_LEAF = object()


def _children(tree: Any, is_leaf: IsLeaf) -> list[Any] | None:
    """Subclasses are leaves, except named tuples and the dicts of `collections`."""
    if is_leaf and is_leaf(tree):
        return None
    if isinstance(tree, dict) and type(tree).__module__ in ("builtins", "collections"):
        return list(tree.values())
    return list(tree) if type(tree) in (tuple, list) or (isinstance(tree, tuple) and hasattr(tree, "_make")) else None


def _rebuilt(tree: Any, children: list[Any]) -> Any:
    if isinstance(tree, dict):
        options = [tree.default_factory] if isinstance(tree, defaultdict) else []
        return type(tree)(*options, zip(tree, children, strict=True))  # type: ignore[call-overload]
    return tree._make(children) if hasattr(tree, "_make") else type(tree)(children)


def tree_map(func: Callable[..., Any], tree: Any, *rests: Any, is_leaf: IsLeaf = None) -> Any:
    if (children := _children(tree, is_leaf)) is None:
        return func(tree, *rests)
    others = ([rest[key] for key in tree] if isinstance(tree, dict) else rest for rest in rests)
    rows = zip(children, *others, strict=True)
    return _rebuilt(tree, [tree_map(func, *row, is_leaf=is_leaf) for row in rows])


def tree_map_only(type_or_types_or_pred: Any, /, func: Callable[[Any], Any], tree: Any, is_leaf: IsLeaf = None) -> Any:
    chosen = type_or_types_or_pred
    applies = chosen if callable(chosen) and not isinstance(chosen, type) else lambda leaf: isinstance(leaf, chosen)
    return tree_map(lambda leaf: func(leaf) if applies(leaf) else leaf, tree, is_leaf=is_leaf)


@dataclass
class TreeSpec:
    outline: Any
    num_leaves: int


def tree_flatten(tree: Any, is_leaf: IsLeaf = None) -> tuple[list[Any], TreeSpec]:
    leaves: list[Any] = []

    def collect(leaf: Any) -> object:
        leaves.append(leaf)
        return _LEAF

    return leaves, TreeSpec(tree_map(collect, tree, is_leaf=is_leaf), len(leaves))


def tree_leaves(tree: Any, is_leaf: IsLeaf = None) -> list[Any]:
    return tree_flatten(tree, is_leaf)[0]


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> Any:
    waiting = list(leaves)[::-1]
    if len(waiting) != treespec.num_leaves:
        raise ValueError(f"the tree has {treespec.num_leaves} leaves, not {len(waiting)}")
    return tree_map(lambda _: waiting.pop(), treespec.outline)


__getattr__ = lazy_namespace(__name__)
