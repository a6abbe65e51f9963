"""The modules of a project: which imports which, and what each one's names lead to.

A name leads to a *path*. A dotted path is a name outside the project (`torch.nn.Linear`). A path that
starts with `@` is a module or folder of the project (`@models/net`); LOCAL is anything that they define.
"""

from __future__ import annotations

import ast
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import TYPE_CHECKING

from ..rules.ruleset import RuleSet
from .attributes import Attributes
from .libraries import Libraries, Library
from .summary import Imported, Summary

if TYPE_CHECKING:
    from ..plain.facts import Facts

LOCAL = "?"
PADDLE_MODULES = ("paddle", "paddle_shims")
_INSTALLED = sys.stdlib_module_names | {"numpy", "scipy", "pandas", "PIL", "cv2"}


def module_key(path: PurePath) -> str:
    """The path of the module that a file defines: a package's `__init__.py` stands for its folder."""
    return _folders_above(path)[0] if path.stem == "__init__" else f"@{path.as_posix().removesuffix(path.suffix)}"


class Modules:
    """Resolves imports among the files of a project, given by their paths relative to its root."""

    is_library = False
    facts: Mapping[PurePath, Facts] | None = None  # in a plain conversion, and only there

    def __init__(
        self,
        summaries: Mapping[PurePath, Summary],
        rules: RuleSet,
        root_name: str = "",
        libraries: Libraries | None = None,
    ) -> None:
        self.summaries, self.rules, self._root_name = summaries, rules, root_name
        self.libraries = libraries or Libraries(rules)
        self._files = {module_key(path): path for path in sorted(summaries, key=lambda path: path.stem == "__init__")}
        self._known = {folder for path in summaries for folder in _folders_above(path)} | self._files.keys()
        self._by_leaf: defaultdict[str, list[str]] = defaultdict(list)
        for key in sorted(self._known):
            self._by_leaf[key[1:].rpartition("/")[2]].append(key)
        self._modules: dict[tuple[PurePath, int, str], str] = {}
        self._exports: dict[tuple[str, str], tuple[str | None, PurePath | None]] = {}

    def resolve(self, file: PurePath, imported: Imported) -> str:
        """The path of what `file` imports."""
        path = self._module(file, imported.level, imported.module)
        return self.attribute(path, imported.name) if imported.name else path

    def attribute(self, path: str, name: str) -> str:
        if path.startswith("@"):
            return self._export(path, name)[0] or LOCAL
        return LOCAL if path == LOCAL else f"{path}.{name}"

    def from_star(self, module: str, name: str) -> str | None:
        """The path that `from module import *` gives a name, if it is known to give one."""
        if module.startswith("@"):
            public = self.summaries[self._files[module]].public if module in self._files else None
            offered = not name.startswith("_") if public is None else name in public
            return self._export(module, name)[0] if offered else None
        path = f"{module}.{name}"
        return path if not name.startswith("_") and (self.rules.get(path) or self.rules.namespace(path)) else None

    def is_wanted(self, file: PurePath, name: str) -> bool:
        """Whether another module imports this name of `file` and will go on doing so."""
        return (file, name) in self._wanted

    def keep_names_for(self, file: PurePath, tree: ast.Module) -> None:
        """`file` stays as it is, so every name that it reads from another module is wanted there."""
        summary, own = self.summaries[file], module_key(file)
        read = {(self._module(file, level, module), name) for level, module, name in summary.imports if name}
        stars = [self.resolve(file, star) for star in summary.stars]
        paths: dict[ast.AST, str] = {}
        for node in reversed(list(ast.walk(tree))):
            if isinstance(node, ast.Name):
                paths[node] = self.attribute(own, node.id)
                read.update((star, node.id) for star in stars if node.id not in summary.names)
            elif isinstance(node, ast.Attribute) and node.value in paths:
                paths[node] = self.attribute(paths[node.value], node.attr)
                read.add((paths[node.value], node.attr))
        for module, name in read:
            if module.startswith("@") and (origin := self._export(module, name)[1]):
                self._wanted.add((origin, name))

    def companions_of(self, files: Collection[PurePath]) -> set[PurePath]:
        """Files without torch that share tensors with these. Once these are converted, nothing shows that they do."""
        users = self._torch_users | self._library_users
        graph = {file: imported - users for file, imported in self._graph.items()}
        connected = _reachable((self.importers_of(users & set(files)) - users) | (users & set(files)), graph)
        return (connected - users) & self._tensor_files

    def handles_tensors(self, file: PurePath) -> bool:
        return file in self._tensor_files

    def gets_library_tensors(self, file: PurePath) -> bool:
        """The import of a library outlasts the conversion, so such a file has to show that it is converted."""
        return file in self._around_libraries

    def libraries_of(self, file: PurePath) -> Iterator[Library]:
        for level, module, name in self.summaries[file].imports:
            is_outside = not level and self._module(file, level, module) == module
            if is_outside and (library := self.libraries.find(f"{module}.{name}" if name else module)):
                yield library

    def libraries_for(self, files: Collection[PurePath]) -> list[Library]:
        """What these files import. Those that only touch torch count if something else uses it."""
        found = [library for file in sorted(files) if file in self.summaries for library in self.libraries_of(file)]
        has_tensors = self._torch_users or not all(library.is_optional for library in found)
        return list(dict.fromkeys(found)) if has_tensors else []

    def importers_of(self, files: Iterable[PurePath]) -> set[PurePath]:
        """The files, and all that import one of them, directly or not."""
        importers = defaultdict(set)
        for file, imported in self._graph.items():
            for other in imported:
                importers[other].add(file)
        return _reachable(files, importers)

    def programs(self) -> dict[PurePath, PurePath]:
        """For each file, the first of those with which it is connected through imports and shared folders."""
        edges = defaultdict[PurePath, set[PurePath]](set)
        for file, imported in self._graph.items():
            for other in (*imported, file.parent):
                edges[file].add(other)
                edges[other].add(file)
        first: dict[PurePath, PurePath] = {}
        for file in sorted(self.summaries):
            if file not in first:
                first.update(dict.fromkeys(_reachable([file], edges), file))
        return first

    @cached_property
    def replaced(self) -> set[str]:
        """The functions and classes of torch that some module assigns to, by the names of their rules."""
        rules = (self.rules.get(path) for summary in self.summaries.values() for path in summary.assigned)
        return {rule.name for rule in rules if rule and rule.kind in ("function", "class") and not rule.unsupported}

    @cached_property
    def attributes(self) -> Attributes:
        return Attributes.joined(summary.attributes for summary in self.summaries.values())

    def is_read_elsewhere(self, file: PurePath, attribute: str) -> bool:
        """Whether a module that can have the objects of `file` reads an attribute of this name."""
        readers = {other for other, summary in self.summaries.items() if attribute in summary.attributes.read} - {file}
        return bool(readers) and not readers.isdisjoint(self.importers_of([file]))

    @cached_property
    def operator_spaces(self) -> set[str]:
        return {space for summary in self.summaries.values() for space in summary.operator_spaces}

    @cached_property
    def _wanted(self) -> set[tuple[PurePath, str]]:
        wanted = set()
        for file, summary in self.summaries.items():
            for level, module, name in summary.imports:
                if name and (key := self._module(file, level, module)).startswith("@"):
                    path, origin = self._export(key, name)
                    if origin and not self.rules.namespace(path or LOCAL):
                        wanted.add((origin, name))
        return wanted

    @cached_property
    def _graph(self) -> dict[PurePath, set[PurePath]]:
        return {file: set(self._imported_files(file)) for file in self.summaries}

    @cached_property
    def _tensor_files(self) -> set[PurePath]:
        return self._torch_users | self._around(self._torch_users) | self._around_libraries

    @cached_property
    def _around_libraries(self) -> set[PurePath]:
        return self._around(self._library_users)

    def _around(self, users: set[PurePath]) -> set[PurePath]:
        """These files, the files that import them, and whatever all of those import, unless it is converted."""
        return _reachable(self.importers_of(users), self._graph) - self._paddle_users

    @cached_property
    def _torch_users(self) -> set[PurePath]:
        return {
            file
            for file, summary in self.summaries.items()
            if any(self._is_torch(one) or self._is_handed_on(file, one) for one in summary.imports)
        }

    def _is_handed_on(self, file: PurePath, imported: Imported) -> bool:
        """`from .backend import torch`."""
        return imported.name == "torch" and self.resolve(file, imported) == "torch"

    @cached_property
    def _paddle_users(self) -> set[PurePath]:
        return {file for file, summary in self.summaries.items() if any(map(_is_paddle, summary.imports))}

    @cached_property
    def _library_users(self) -> set[PurePath]:
        files = self.summaries.keys() - self._paddle_users
        return {file for file in files if not all(library.is_optional for library in self.libraries_of(file))}

    def _is_torch(self, imported: Imported) -> bool:
        return not imported.level and self.rules.covers(f"{imported.module}.{imported.name}")

    def _imported_files(self, file: PurePath) -> Iterator[PurePath]:
        for level, module, name in self.summaries[file].imports:
            key = self._module(file, level, module)
            if key.startswith("@"):
                keys = (_child(key, name or ""), key, *_keys_above(key))
                yield from (self._files[k] for k in keys if k in self._files)

    def _module(self, file: PurePath, level: int, module: str) -> str:
        if (key := self._modules.get((file, level, module))) is None:
            key = self._modules[file, level, module] = self._find_module(file, level, module)
        return key

    def _find_module(self, file: PurePath, level: int, module: str) -> str:
        if level:
            folders = _folders_above(file)
            key = _child(folders[level - 1], module.replace(".", "/")) if level <= len(folders) else LOCAL
            return key if key in self._known else LOCAL
        top = module.partition(".")[0]
        return module if top in self.rules.top_names or top in PADDLE_MODULES else self._absolute(file, module)

    def _absolute(self, file: PurePath, module: str) -> str:
        folders, relative = _folders_above(file), module.replace(".", "/")
        top, _, inside = relative.partition("/")
        # A package's own folder is on the search path only when one of its files runs as a script.
        search = [folder for folder in folders if folder not in self._files or self.summaries[file].is_script]
        candidates = [_child(folder, relative) for folder in (*search, "@src", "@.")]
        if top == self._root_name:
            candidates.append(_child("@.", inside))
        own = None if file.stem == "__init__" else module_key(file)  # only a package imports from itself
        found = [key for key in candidates if key in self._known and key != own]
        if not found and top not in _INSTALLED:  # reached through a change of sys.path
            same_ending = [
                key for key in self._by_leaf.get(module.rpartition(".")[2], ()) if key.endswith(f"/{relative}")
            ]
            found = [key for key in same_ending if key != own] if len(same_ending) == 1 else []
        return found[0] if found else module

    def _export(self, module: str, name: str) -> tuple[str | None, PurePath | None]:
        """The path of `module.name`, and the file whose own statement binds it."""
        if (module, name) not in self._exports:
            submodule = _child(module, name)
            self._exports[module, name] = (submodule if submodule in self._known else None), None  # ends a cycle
            if module in self._files and (found := self._bound_in(self._files[module], name)):
                self._exports[module, name] = found
            elif module in self._files and name == "torch" and submodule not in self._known:
                self._exports[module, name] = name, None  # which the module puts among its names at run time
        return self._exports[module, name]

    def _bound_in(self, file: PurePath, name: str) -> tuple[str, PurePath | None] | None:
        summary = self.summaries[file]
        if name in summary.names:
            paths = {self.resolve(file, item) if item else LOCAL for item in summary.names[name]}
            return (paths.pop() if len(paths) == 1 else LOCAL), file
        for star in reversed(summary.stars):
            module = self.resolve(file, star)
            if path := self.from_star(module, name):
                return path, self._export(module, name)[1] if module.startswith("@") else file
        return None


class InstalledModules(Modules):
    """The modules of a library. If it takes tensors at all, any of them can. Its absolute imports start at its root."""

    is_library = True

    def __init__(self, summaries: Mapping[PurePath, Summary], rules: RuleSet, takes_tensors: bool) -> None:
        super().__init__(summaries, rules)
        self._takes_tensors = takes_tensors

    def handles_tensors(self, file: PurePath) -> bool:
        return file in self._torch_users or (self._takes_tensors and file not in self._paddle_users)

    def gets_library_tensors(self, file: PurePath) -> bool:
        return False

    def _absolute(self, file: PurePath, module: str) -> str:
        key = _child("@.", module.replace(".", "/"))
        return key if key in self._known else module


def _is_paddle(imported: Imported) -> bool:
    return not imported.level and imported.module.partition(".")[0] in PADDLE_MODULES


def _child(key: str, relative: str) -> str:
    if not relative:
        return key
    return f"@{relative}" if key == "@." else f"{key}/{relative}"


@lru_cache(maxsize=256)
def _folders_above(file: PurePath) -> tuple[str, ...]:
    return tuple(_keys_above(f"@{file.as_posix()}"))


def _keys_above(key: str) -> Iterator[str]:
    """The folders around a path, innermost first."""
    while key != "@.":
        key = key.rpartition("/")[0] or "@."
        yield key


def _reachable(start: Iterable[PurePath], edges: Mapping[PurePath, set[PurePath]]) -> set[PurePath]:
    seen = set(start)
    pending = list(seen)
    while pending:
        fresh = edges.get(pending.pop(), set()) - seen
        seen |= fresh
        pending += fresh
    return seen
