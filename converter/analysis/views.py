"""Where the source takes a view of a tensor, and where it writes to one."""

from __future__ import annotations

import ast
import bisect
import itertools
from typing import NamedTuple

from ..rules.signature import literal_value
from .inference import Inference
from .kinds import Sort
from .modules import LOCAL
from .scopes import Scope, end_of, start_of
from .writes import MAX_USES, is_in_place_name, uses_of

_METHODS = """
    as_strided contiguous diagonal flatten moveaxis movedim narrow permute ravel reshape reshape_as select squeeze
    swapaxes swapdims t transpose unflatten unfold unsqueeze view view_as
"""
BROADCASTS = ("broadcast_to", "expand", "expand_as")  # copies on Paddle
# torch itself refuses a gradient-carrying write to a piece from `split`, `chunk`, `unbind` or iteration.
VIEW_METHODS = frozenset((*_METHODS.split(), *BROADCASTS))
_RESHAPING = "as_strided detach resize resize_as set squeeze t transpose unsqueeze"
_CHANGE_NO_ELEMENTS = frozenset(f"{name}_" for name in _RESHAPING.split())
_LARGEST_FAMILY = 8  # variables that are views of one another; keeps long files linear
Variable = ast.Name | ast.arg


class Write(NamedTuple):
    node: ast.expr
    values: list[ast.expr]  # what goes into the tensor
    shows_tensor: bool  # only a tensor is written in this way


def key_items(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


class Views:
    def __init__(self, inference: Inference) -> None:
        self.inference, self.scopes, self.names = inference, inference.scopes, inference.names
        self._writes: dict[Variable, list[Write]] = {}
        self._uses: dict[Variable, list[ast.Name]] = {}
        self._reads: dict[Variable, list[ast.Name]] = {}

    def base_of(self, step: ast.AST) -> ast.expr | None:
        """If the expression can be a view of a tensor, the expression of that tensor."""
        if isinstance(step, ast.Subscript) and isinstance(step.ctx, ast.Load):
            return self._unless_python(step.value) if all(map(self._can_give_view, key_items(step))) else None
        if isinstance(step, ast.Attribute) and step.attr in ("T", "mT") and isinstance(step.ctx, ast.Load):
            return self._unless_python(step.value)
        if isinstance(step, ast.Call) and isinstance(step.func, ast.Attribute) and step.func.attr in VIEW_METHODS:
            return self._unless_python(step.func.value)
        return None

    def steps_from(self, first: ast.expr) -> list[ast.expr]:
        """The view, and the views that the same expression goes on to take of it."""
        steps = [first]
        while True:
            parent = self.scopes.parent[steps[-1]]
            is_method = isinstance(parent, ast.Attribute) and parent.attr in VIEW_METHODS
            step = self.scopes.parent[parent] if is_method else parent
            if not isinstance(step, ast.expr) or self.base_of(step) is not steps[-1]:
                return steps
            steps.append(step)

    def write_to(self, node: ast.expr) -> Write | None:
        """The write that changes the value of this very expression."""
        parent = self.scopes.parent[node]
        if isinstance(parent, ast.Subscript) and parent.value is node and isinstance(parent.ctx, ast.Store):
            return self._assignment(parent)
        if isinstance(parent, ast.AugAssign) and parent.target is node and isinstance(node, ast.Name):
            return Write(node, [parent.value], False)
        call = self.scopes.parent[parent] if isinstance(parent, ast.Attribute | ast.keyword) else parent
        if not isinstance(call, ast.Call):
            return None
        if isinstance(parent, ast.Attribute):
            is_write = call.func is parent and self._changes_elements(parent.attr)
        elif isinstance(parent, ast.keyword):
            is_write = parent.arg == "out" and self.names.path(call.func).startswith("torch.")
        else:
            is_write = call.args[:1] == [node] and self._changes_first_argument(call)
        return Write(call, [*call.args, *(keyword.value for keyword in call.keywords)], True) if is_write else None

    def variables_for(self, view: ast.expr) -> list[ast.Name]:
        """The variables that are assigned this view."""
        owner, place = self.scopes.parent[view], None
        if isinstance(owner, ast.Tuple):
            owner, place = self.scopes.parent[owner], owner.elts.index(view)  # type: ignore[attr-defined]
        targets = owner.targets if isinstance(owner, ast.Assign) else []
        if place is not None:
            targets = [part for target in targets for part in getattr(target, "elts", [])[place : place + 1]]
        return [target for target in targets if isinstance(target, ast.Name)]

    def reads_of(self, variable: Variable, scope: Scope | None = None) -> list[ast.Name]:
        """The uses of a variable, and of the variables that hold views of it. A parameter needs `scope`."""
        if variable not in self._reads:
            family, reads = [variable], dict[ast.Name, None]()
            for member in family:
                uses = [use for use in self.uses(member, scope if member is variable else None) if use not in reads]
                reads.update(dict.fromkeys(uses))
                views = (last for use in uses if (last := self.steps_from(use)[-1]) is not use)
                holders = [other for view in views for other in self.variables_for(view) if other not in family]
                family += holders[: _LARGEST_FAMILY - len(family)]
            self._reads[variable] = list(reads)
        return self._reads[variable]

    def writes_through(self, variable: Variable, scope: Scope | None = None) -> list[Write]:
        """The writes to what a variable holds, and to views of it."""
        if variable not in self._writes:
            found = (self.write_to(self.steps_from(use)[-1]) for use in self.reads_of(variable, scope))
            self._writes[variable] = [write for write in found if write]
        return self._writes[variable]

    def holders_of(self, use: ast.Name) -> list[Variable]:
        """The bindings that reach a name, and those of the variables of which they are views."""
        names, found = [use], list[Variable]()
        for name in names:
            for binding in self.scopes.reaching(name)[-_LARGEST_FAMILY:]:
                if isinstance(node := binding.node, Variable) and node not in found and len(found) < _LARGEST_FAMILY:
                    found.append(node)
                    names += filter(None, [self._viewed_by(node)])
        return found

    def uses(self, variable: Variable, scope: Scope | None) -> list[ast.Name]:
        """Of a name that is used very often, only the uses that follow the binding, until another hides it."""
        if variable not in self._uses:
            uses = uses_of(self.scopes, variable, scope)
            if len(uses) > MAX_USES:
                first = bisect.bisect_left(uses, start_of(variable), key=start_of)
                reached = (
                    use if any(binding.node is variable for binding in self.scopes.reaching(use)) else None
                    for use in uses[first : first + MAX_USES]
                )
                runs = (list(run) for is_reached, run in itertools.groupby(reached, bool) if is_reached)
                uses = list(filter(None, next(runs, [])))
            self._uses[variable] = uses
        return self._uses[variable]

    def is_written_after(self, use: ast.expr) -> bool:
        """Whether the function goes on to write to the tensor that a variable holds."""
        if not isinstance(use, ast.Name):
            return False
        writes = (write for name in self.holders_of(use) for write in self.writes_through(name, self.scopes.scope[use]))
        return any(start_of(write.node) > end_of(use) for write in writes)

    def is_seen(self, base: ast.expr, write: ast.expr) -> bool:
        """Whether the base can be read after the write. An attribute can be read anywhere."""
        if not isinstance(base, ast.Name):
            return True
        scopes = self.scopes
        bindings = set(scopes.reaching(base))
        if any((other := self._viewed_by(binding.node)) and other.id != base.id for binding in bindings):
            return True
        loop = scopes.enclosing_loop(write, scopes.scope[write], max((b.at for b in bindings), default=(0, 0)))
        since = start_of(loop) if loop else end_of(scopes.statement(write))
        holders = {scopes.scope.get(binding.node, scopes.scope[base]) for binding in bindings} or {scopes.module}
        later = [use for scope in holders for use in scopes.uses_within(base.id, scope)[: MAX_USES + 1]]
        if len(later) > MAX_USES:  # too many to look through
            return True
        return any(
            start_of(use) >= since
            and use is not base
            and getattr(scopes.parent[use], "attr", "") not in ("shape", "size", "dtype", "device")
            and not bindings.isdisjoint(scopes.reaching(use))
            for use in later
        )

    def _viewed_by(self, target: ast.AST) -> ast.Name | None:
        """The `a` of `target = a[0].t()`."""
        root = value = getattr(self.scopes.parent.get(target), "value", None)
        while root and (base := self.base_of(root)):
            root = base
        return root if root is not value and isinstance(root, ast.Name) else None

    def _assignment(self, target: ast.Subscript) -> Write | None:
        owner = self.scopes.parent[target]
        value = getattr(self.scopes.statement(target), "value", None)
        if any(self.inference.kind(item).sort is Sort.TEXT for item in key_items(target)):
            return None
        if value is None or isinstance(owner, ast.Tuple | ast.List):
            return Write(target, [value or target.value], False)
        if self.inference.kind(value).sort in (Sort.TEXT, Sort.NONE, Sort.SEQUENCE, Sort.OBJECT):
            return None
        return Write(target, [value], isinstance(target.slice, ast.Tuple | ast.Compare))

    def _changes_elements(self, method: str) -> bool:
        return is_in_place_name(method) and method not in _CHANGE_NO_ELEMENTS and bool(self.names.rules.member(method))

    def _changes_first_argument(self, call: ast.Call) -> bool:
        path = self.names.path(call.func)
        if not path.startswith("torch.") or ".init." in path:
            return False
        flags = [literal_value(keyword.value) for keyword in call.keywords if keyword.arg == "inplace"]
        return is_in_place_name(path.rpartition(".")[2]) or flags not in ([], [False])

    def _can_give_view(self, item: ast.expr) -> bool:
        return not isinstance(item, ast.Compare) and self.inference.kind(item).sort not in (Sort.TEXT, Sort.SEQUENCE)

    def _unless_python(self, base: ast.expr | None) -> ast.expr | None:
        if base is None or self.names.path(base) != LOCAL or self.inference.kind(base).is_python:
            return None
        return base
