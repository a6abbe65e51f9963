"""How the output spells the names of Paddle and of the shims, and what each torch import comes to mean."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, count

from ..analysis.modules import LOCAL, module_key
from ..analysis.names import Names, Reference
from ..rules.model import Rule
from ..rules.ruleset import METHOD_SHIMS

ROOT_MODULES = {"paddle": "paddle", "shims": "paddle_shims"}
_SHIM_PACKAGE = re.compile(r"\bshims\.(\w+)")
_MODULE_LOOKUPS = ("sys.modules", "sys.modules.get", "importlib.import_module")


@dataclass(eq=False)
class Alias:
    """A name that an import binds to something of torch."""

    name: str
    path: str
    home: str | None  # the Paddle or shim name that it can be bound to instead
    is_kept: bool = False  # its readers are not all rewritten, so it must go on taking torch's signature
    is_used: bool = False
    is_indirect: bool = False  # another module of the project provides it, and goes on doing so
    is_shims: bool = False  # a namespace that is bound to the shims', so that its uses stay as written
    is_left: bool = False  # a skipped statement reads it, so it stays torch's


class Naming:
    imports_patches = True  # wherever torch was imported, and not only where a use shows the need

    def __init__(self, names: Names, needing_shims: Collection[ast.alias] = ()) -> None:
        self.needing_shims = set(needing_shims)  # imports of namespaces through which a shim is reached
        self.names, self.scopes, self.rules = names, names.scopes, names.rules
        self.roots = {root: self._free_name(root, module) for root, module in ROOT_MODULES.items()}
        self.aliases: dict[ast.alias, Alias] = {}
        # For each root, the places that spell it, with the imports that they came from.
        self.demands: defaultdict[str, list[tuple[ast.AST, tuple[ast.alias, ...]]]] = defaultdict(list)
        self.adapters: set[str] = set()  # torch namespaces whose run-time signatures are needed
        self.packages: set[str] = set()  # first names after `shims.`
        self.setup: dict[str, ast.AST] = {}  # shims to call once after the imports, with a place that needs each
        self._homes: dict[tuple[ast.alias, ...], str | None] = {}
        # A long file can import one name hundreds of times, so these are worked out once.
        self._shims_reached: dict[str, set[tuple[str, tuple[ast.alias, ...]]]] = {}
        self._spelled: set[tuple[str, tuple[ast.alias, ...]]] = set()
        self._kept: dict[tuple[str, tuple[ast.alias, ...]], bool] = {}
        self._find_aliases()

    def spell(self, dotted: str, at: ast.AST, reference: Reference | None = None) -> str:
        """A dotted name of Paddle or the shims, through the user's own alias where that still fits."""
        root = dotted.partition(".")[0]
        origins = reference.aliases if reference else ()
        self.note_packages(dotted)
        if root == "shims" and (dotted, origins) not in self._spelled:
            self._spelled.add((dotted, origins))
            self.needing_shims.update(origin for origin in origins if self._holds(origin, dotted))
        if origins and (home := self._common_home(origins)) and f"{dotted}.".startswith(f"{home}."):
            for origin in origins:
                self.aliases[origin].is_used = True
            return self.aliases[origins[0]].name + dotted[len(home) :]
        return self.root(root, at, origins) + dotted[len(root) :] if root in self.roots else dotted

    def keeps(self, reference: Reference) -> bool:
        """Whether a use stays as written, since it starts from a name for a namespace of the shims."""
        if (key := (reference.path, reference.aliases)) not in self._kept:
            self._kept[key] = self._keep(reference)
        return self._kept[key]

    def _keep(self, reference: Reference) -> bool:
        aliases = [self.aliases.get(origin) for origin in reference.aliases]
        if not aliases or not all(alias and alias.is_shims for alias in aliases):
            return False
        owner = reference.path if reference.rule is None else reference.path.rpartition(".")[0]
        if not all(self._is_offered(reference.path, alias.path) for alias in filter(None, aliases)):
            return False
        for alias in filter(None, aliases):
            alias.is_used = True
            steps = [owner[:end] for end in range(len(alias.path), len(owner) + 1) if owner[end : end + 1] in ("", ".")]
            self.adapters.update(filter(None, map(self.rules.namespace, steps)))
        self.note_packages(self.rules.value(reference.rule) if reference.rule else "")
        return True

    def _is_offered(self, path: str, start: str) -> bool:
        """Whether the shims have a name under this very spelling, counted from the namespace `start`."""
        namespace, *inner, leaf = [self.rules.namespace(start) or start, *path[len(start) + 1 :].split(".")]
        for part in inner:
            if self.rules.namespace(namespace := f"{namespace}.{part}") != namespace:
                return False
        return leaf in self.rules.leaves_in(namespace)

    @property
    def is_settled(self) -> bool:
        """False if the rewrite has found a further namespace to bind to the shims, and has to start again."""
        return all(self.aliases[origin].is_shims for origin in self.needing_shims)

    def _holds(self, origin: ast.alias, dotted: str) -> bool:
        alias = self.aliases.get(origin)
        if alias is None or alias.is_left or alias.name == "*" or not (namespace := self.rules.namespace(alias.path)):
            return False
        mirror = self.rules.mirror(namespace)
        return self.rules.binds_namespaces and mirror != "shims" and dotted.startswith(f"{mirror}.")

    def _reaches_shim(self, node: ast.alias, name: str) -> bool:
        """As far as the rules alone tell, which nearly always spares a second start."""
        if name not in self._shims_reached:
            references = filter(None, map(self.names.reference_within, self.scopes.loads.get(name, ())))
            self._shims_reached[name] = {
                (found.rule.shim, found.aliases)
                for found in references
                if found.rule and found.rule.shim and not found.rule.forms and not found.rule.type
            }
        return any(node in origins and self._holds(node, shim) for shim, origins in self._shims_reached[name])

    def root(self, root: str, at: ast.AST, origins: tuple[ast.alias, ...]) -> str:
        """The module's name for `paddle` or `shims`, which will be imported for this place."""
        self.demands[root].append((at, origins))
        return self.roots[root]

    def require_setup(self, shim: str, at: ast.AST) -> None:
        self.root("shims", at, ())
        self.setup[shim] = at

    def note_packages(self, code: str) -> None:
        if "shims." in code:
            self.packages.update(_SHIM_PACKAGE.findall(code))

    def value_of(self, rule: Rule) -> str:
        """The dotted name of what takes torch's signature at run time."""
        value = self.rules.value(rule)
        if rule.name in self.names.modules.replaced:
            value, method = f"{self.rules.mirror(rule.owner)}.{rule.leaf}", self.rules.member(rule.leaf)
            value = f"shims.replaced.{rule.leaf}" if method and method.shim == value else value
        if value not in (rule.shim, rule.target):
            self.adapters.add(rule.owner)
        return value

    def namespace_value(self, namespace: str) -> str:
        """The dotted name of what offers a torch namespace at run time."""
        self.adapters.update(name for name in self.rules.namespaces if f"{name}.".startswith(f"{namespace}."))
        return self.rules.mirror(namespace)

    def _common_home(self, origins: tuple[ast.alias, ...]) -> str | None:
        if origins not in self._homes:
            homes = {self.aliases[origin].home if origin in self.aliases else None for origin in origins}
            self._homes[origins] = homes.pop() if len(homes) == 1 else None
        return self._homes[origins]

    def _free_name(self, root: str, module: str) -> str:
        def is_free(name: str) -> bool:
            nodes = [binding.node for binding in self.scopes.all_bindings.get(name, ())]
            return all(isinstance(node, ast.alias) and self.names.imported[node] == module for node in nodes)

        return next(filter(is_free, chain([root, module], (root + "_" * length for length in count(1)))))

    def _find_aliases(self) -> None:
        torch_imports = {node: path for node, path in self.names.imported.items() if self._binds_torch(node, path)}
        if not torch_imports:
            return
        kept = self._read_without_rewriting(torch_imports)
        left = {node for use in self.scopes.skipped_loads() for node in self.names.meaning(use).aliases}
        for node, path in torch_imports.items():
            name = node.asname or node.name.partition(".")[0]
            alias = self.aliases[node] = Alias(name, path, None, is_left=node in left)
            if name == "*" or alias.is_left:
                continue
            statement = self.scopes.parent[node]
            namespace, rule = self.rules.namespace(path), self.rules.get(path)
            alias.is_indirect = not namespace and not self._is_direct(statement, node)
            alias.is_kept = alias.is_indirect or node in kept or self._is_exported(node, name, bool(namespace))
            if namespace and (node in self.needing_shims or self._reaches_shim(node, name)):
                alias.is_shims = True
                alias.home = self.namespace_value(namespace) if alias.is_kept else self.rules.mirror(namespace)
            elif namespace:
                alias.home = self.namespace_value(namespace) if alias.is_kept else self._namespace_home(namespace)
                alias.is_shims = self._holds(node, f"{alias.home}.")
            elif rule and not rule.unsupported:
                alias.home = self.value_of(rule) if alias.is_kept else self._leaf_home(rule, node)

    def _binds_torch(self, node: ast.alias, path: str) -> bool:
        loaded = node.name if isinstance(self.scopes.parent[node], ast.Import) else path
        return path != LOCAL and self.rules.covers(loaded)

    def _is_direct(self, statement: ast.AST, node: ast.alias) -> bool:
        if not isinstance(statement, ast.ImportFrom):
            return True
        return not statement.level and self.rules.covers(f"{statement.module}.{node.name}")

    def _namespace_home(self, namespace: str) -> str | None:
        home = self.rules.paddle_namespace(namespace) or self.rules.mirror(namespace)
        return None if home in ROOT_MODULES or home == METHOD_SHIMS else home

    def _leaf_home(self, rule: Rule, node: ast.alias) -> str | None:
        homes = (rule.target, rule.shim) if rule.kind != "class" else (rule.shim, rule.target)
        home = next(filter(None, homes), None)
        return home if home and (node.asname or home.endswith(f".{node.name}")) else None

    def _is_exported(self, node: ast.alias, name: str, is_namespace: bool) -> bool:
        if self.scopes.scope[node] is not self.scopes.module:
            return isinstance(self.scopes.scope[node].node, ast.ClassDef)
        file, modules = self.names.file, self.names.modules
        if name in (modules.summaries[file].public or ()) or modules.is_wanted(file, name):
            return True
        is_offered = file.name == "__init__.py" or (modules.is_library and self._converts(self.names.imported[node]))
        if is_namespace or (is_offered and name not in self.scopes.loads):
            return not is_namespace
        # Other modules cannot tell which of several conditional bindings they get, so they leave it as written.
        is_conditional = self.scopes.parent[self.scopes.parent[node]] is not self.scopes.tree
        return is_conditional and modules.attribute(module_key(file), name) == LOCAL

    def _read_without_rewriting(self, torch_imports: dict[ast.alias, str]) -> set[ast.alias]:
        """Imports that some use sees beside another binding, or that code looks up by a string."""
        kept: set[ast.alias] = set()
        for name in {node.asname or node.name.partition(".")[0] for node in torch_imports}:
            for use in self.scopes.loads.get(name, ()):
                if self.names.reference_within(use) is None:
                    kept.update(self.names.meaning(use).aliases)
        evaluates = self._calls_builtin("eval")
        if self._reads_own_module():
            kept.update(node for node, path in torch_imports.items() if self._converts(path))
        if evaluates or self._calls_builtin("globals"):
            texts = "\n".join(str(node.value) for node in self.scopes.nodes if isinstance(node, ast.Constant))
            for node, path in torch_imports.items():
                if not self.rules.namespace(path):
                    is_reachable = self.rules.get(path) is not None and (evaluates or self._indexes_globals())
                else:
                    is_reachable = evaluates and (path not in self.rules.roots or f"{node.asname or path}." in texts)
                if is_reachable:
                    kept.add(node)
        return kept

    def _converts(self, path: str) -> bool:
        return (rule := self.rules.get(path)) is not None and not rule.unsupported

    def _reads_own_module(self) -> bool:
        """As in `getattr(sys.modules[__name__], name)`."""
        holders = (self.scopes.parent[use] for use in self.scopes.loads.get("__name__", ()))
        lookups = (node.func if isinstance(node, ast.Call) else getattr(node, "value", None) for node in holders)
        return any(node and self.names.path(node) in _MODULE_LOOKUPS for node in lookups)

    def _calls_builtin(self, name: str) -> bool:
        return any(self.names.path(use) == f"builtins.{name}" for use in self.scopes.loads.get(name, ()))

    def _indexes_globals(self) -> bool:
        uses = (self.scopes.parent[self.scopes.parent[use]] for use in self.scopes.loads["globals"])
        return any(isinstance(use, ast.Subscript) or getattr(use, "attr", "") == "get" for use in uses)
