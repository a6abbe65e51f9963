"""Rewriting the imports, once every use is known. They change where they stand, so lazy ones stay lazy."""

from __future__ import annotations

import ast
import re
from collections import defaultdict

from ..analysis.names import Import
from ..analysis.scopes import FUNCTIONS, end_of, start_of
from ..analysis.skipping import SKIP
from ..report.codes import Code
from ..shim_sources import is_shim_module
from .context import Context
from .naming import ROOT_MODULES, Alias

LINE_LENGTH = 88
_COMMENT = re.compile(r"#[^\r\n]*")
_IMPORT_OF_SHIMS = re.compile(rf"(import|from) {ROOT_MODULES['shims']}\b")
_SEMICOLON = re.compile(r"[ \t]*;[ \t]*")


class ImportRewriter:
    def __init__(self, context: Context) -> None:
        self.context, self.scopes, self.naming = context, context.scopes, context.naming
        self.source = context.scopes.source
        self.statements = [s for s in self.scopes.imports if any(self._changes(alias) for alias in s.names)]
        self.first_at_top = next((s for s in self.statements if self.scopes.parent[s] is self.scopes.tree), None)
        self.provides: defaultdict[ast.stmt, set[str]] = defaultdict(set)  # the roots that a statement brings
        self.imports_shims = False

    def run(self) -> None:
        is_changed = self.context.text.splicer.has_edits
        self._mark_libraries()
        bindings = {statement: self._bindings(statement) for statement in self.statements}
        for statement in self.statements:
            if probe := self._probe(statement):
                self.provides[self._leader(statement)].add("shims")
                bindings[statement].append(f"{self.naming.roots['shims']}{probe.removeprefix('shims')}()")
        for root, demands in self.naming.demands.items():
            for node, origins in demands:
                for provider in self._providers(node, origins, root):
                    self.provides[provider].add(root)
        # Importing the shims gives tensors torch's behaviour where the source cannot show the need.
        for statement in self.statements if self.naming.imports_patches else ():
            self.provides[self._leader(statement)].add("patches")
        self.imports_shims = bool(self.statements) or "shims" in self.naming.demands
        names = self.context.names
        if is_changed and not self.provides and names.modules.gets_library_tensors(names.file):
            self.provides[self._first_after_preamble(self.scopes.tree, skip_imports=True)].add("patches")
            self.imports_shims = True
        emptied = set()
        for statement in self.statements:
            lines = _shims_first(self._root_lines(statement, bindings[statement]) + bindings[statement])
            if not lines:
                emptied.add(statement)
            is_needed = all(sibling in emptied for sibling in self.scopes.block(statement)[::-1])
            self._replace(statement, lines or (["pass"] if is_needed else []))
        for other in sorted(self.provides.keys() - set(self.statements), key=start_of):
            self._insert_before(other, _shims_first(self._root_lines(other, [])))
        for shim, node in self.naming.setup.items():
            self._insert_setup(f"{self.naming.roots['shims']}.{shim}()", node)

    def _insert_setup(self, call: str, node: ast.AST) -> None:
        """Call a shim after the run of imports that brings the shims."""
        if call in self.source.text:
            return
        provider = next(iter(self._providers(node, (), "shims")), None) or self.scopes.statement(node)
        block = self.scopes.block(provider)
        following = next((s for s in block[block.index(provider) :] if not isinstance(s, Import)), None)
        self._insert_before(following or self.scopes.statement(node), [call], is_import=False)

    def _probe(self, statement: Import) -> str | None:
        """In a `try`, the import of a vendor's extension asks whether its device is there."""
        parent = self.scopes.parent[statement]
        if not isinstance(parent, ast.Try) or not parent.handlers or statement not in parent.body:
            return None
        probes = (self.context.rules.probe(self.context.names.imported[alias]) for alias in statement.names)
        return next(filter(None, probes), None)

    def _changes(self, node: ast.alias) -> bool:
        return node in self.naming.aliases and not self.naming.aliases[node].is_indirect

    def _mark_libraries(self) -> None:
        seen = set()
        for statement in self.scopes.imports:
            for alias in statement.names:
                path = self.context.names.imported[alias]
                loaded = alias.name if isinstance(statement, ast.Import) and alias.name.startswith(path) else path
                rule = None if alias in self.naming.aliases else self.context.rules.library(loaded)
                if rule and rule.unsupported and rule.name not in seen:
                    seen.add(rule.name)
                    message = f"{rule.name} is built on torch and cannot be converted. {rule.unsupported}"
                    self.context.ledger.mark(Code.T104, rule.name, statement, message)

    def _leader(self, statement: Import) -> Import:
        """The first torch import that has certainly run when this one does."""
        if self.first_at_top and start_of(self.first_at_top) <= start_of(statement):
            return self.first_at_top
        block = self.scopes.block(statement)
        return next(other for other in self.statements if other in block)

    def _providers(self, node: ast.AST, origins: tuple[ast.alias, ...], root: str) -> list[ast.stmt]:
        """The statements at which a root must be imported for a node to see it."""
        if self._already_imported(root, node):
            return []
        if isinstance(node, Import):
            return [self._leader(node)]
        if self.first_at_top and start_of(self.first_at_top) <= start_of(node):
            return [self.first_at_top]
        visible = list(self.scopes.scope[node].outward())
        holders = [self.scopes.statement(origin) for origin in origins if self.scopes.scope[origin] in visible]
        if holders:
            return [self._leader(holder) if holder in self.statements else holder for holder in holders]
        for statement in self.statements:
            if (
                self.scopes.scope[statement] in visible
                and end_of(statement) <= start_of(node) < self.scopes.block_end[statement]
            ):
                return [self._leader(statement)]
        if not self.statements:
            return [self._first_after_preamble(self.scopes.tree, skip_imports=True)]
        # torch is optional or lazy here, so the module must still load without Paddle.
        ancestors = [node, *self.scopes.ancestors(node)]
        functions = [s.node for s in visible if isinstance(s.node, FUNCTIONS) and not isinstance(s.node, ast.Lambda)]
        if (
            functions
            and self.source.text[self.source.line_start(at := self.source.start(functions[-1].body[0])) : at].isspace()
        ):
            return [self._first_after_preamble(functions[-1], skip_imports=False)]
        return [self.scopes.statement(ancestors[-2])]

    def _already_imported(self, root: str, node: ast.AST) -> bool:
        bindings = self.scopes.module.bindings.get(self.naming.roots[root], ())
        return any(binding.at <= start_of(node) < binding.until for binding in bindings)

    @staticmethod
    def _first_after_preamble(
        owner: ast.Module | ast.FunctionDef | ast.AsyncFunctionDef, skip_imports: bool
    ) -> ast.stmt:
        body = owner.body[ast.get_docstring(owner, clean=False) is not None :] or owner.body
        return next((s for s in body if not (skip_imports and isinstance(s, Import))), body[-1])

    def _root_lines(self, statement: ast.stmt, bindings: list[str]) -> list[str]:
        roots = self.provides.get(statement, set())
        lines = [_import_as(module, self.naming.roots[root]) for root, module in ROOT_MODULES.items() if root in roots]
        loads_shims = "shims" in roots or any(ROOT_MODULES["shims"] in line for line in bindings)
        if "patches" in roots and not loads_shims and not self._already_imported("shims", statement):
            lines.append(f"import {ROOT_MODULES['shims']}" + "  # noqa: F401" * self._is_alone(statement))
        return lines

    def _bindings(self, statement: Import) -> list[str]:
        """The statements that take the place of an import, but for `import paddle` and the shims."""
        if self._has_fallback(statement):
            paths = [self.naming.aliases[node].path for node in statement.names]
            for path in paths:
                self.context.mark_unsupported(path, self.context.rules.get(path), statement)
            return [f'raise ModuleNotFoundError("{paths[0]} was not converted")']
        lines: list[str] = []
        by_module: defaultdict[str, list[str]] = defaultdict(list)
        is_from = isinstance(statement, ast.ImportFrom)
        written = "." * statement.level + (statement.module or "") if isinstance(statement, ast.ImportFrom) else ""
        for node in statement.names:
            alias = self.naming.aliases.get(node)
            text = node.name + f" as {node.asname}" * bool(node.asname)
            if alias and alias.is_left:  # the comment keeps a later run from converting the file again
                lines.append(f"from {written} " * is_from + f"import {text}" + f"  {SKIP}" * self._is_alone(statement))
            elif alias is None or alias.is_indirect:
                by_module[written].append(text) if is_from else lines.append(f"import {text}")
            elif not self.context.rules.covers(alias.path):  # `import safetensors.torch` also binds `safetensors`
                lines += [f"import {alias.name}"] * alias.is_kept
            elif alias.is_kept or alias.is_used:
                self._bind(statement, alias, lines, by_module)
            elif alias.name == "*" and not (
                alias.path in self.context.rules.entries or self.context.rules.namespace(alias.path)
            ):
                self.context.mark_unsupported(alias.path, None, statement)
        lines = [self._from_line(statement, module, names) for module, names in by_module.items()] + lines
        if is_from and written not in by_module and not self._is_torch_module(statement):
            lines.insert(0, self._for_side_effects(written))
        return list(filter(None, lines))

    def _has_fallback(self, statement: Import) -> bool:
        """Whether the program can do without this import, of which nothing converts. It then takes that way."""
        guard = self.scopes.parent[statement]
        if not isinstance(guard, ast.Try) or statement not in guard.body:
            return False
        aliases = [self.naming.aliases.get(node) for s in guard.body if isinstance(s, Import) for node in s.names]
        return all(map(self._is_unsupported, aliases)) and any(map(_goes_on_without, guard.handlers))

    def _is_unsupported(self, alias: Alias | None) -> bool:
        rules = self.context.rules
        if alias is None or alias.is_left or alias.is_indirect or not rules.covers(alias.path):
            return False
        rule = rules.get(alias.path)
        return bool(rule.unsupported) if rule else not rules.namespace(alias.path)

    def _bind(self, statement: Import, alias: Alias, lines: list[str], by_module: defaultdict[str, list[str]]) -> None:
        if alias.home is None:
            self.context.mark_unsupported(alias.path, self.context.rules.get(alias.path), statement)
            lines.append(f"{alias.name} = {self.context.placeholder(alias.path, statement)}")
            return
        root, *inner = alias.home.split(".")
        module = ".".join([ROOT_MODULES.get(root, root), *inner])
        parent, _, leaf = module.rpartition(".")
        self.naming.note_packages(alias.home)
        if not inner or (isinstance(statement, ast.Import) and root == "paddle"):
            lines.append(_import_as(module, alias.name))
        elif _is_module(root, inner[:-1]):
            by_module[parent].append(leaf if leaf == alias.name else f"{leaf} as {alias.name}")
        else:
            lines.append(f"{alias.name} = {self.naming.spell(alias.home, statement)}")

    def _is_torch_module(self, statement: Import) -> bool:
        module = getattr(statement, "module", None) or ""
        return not getattr(statement, "level", 0) and module.partition(".")[0] in self.context.rules.top_names

    @staticmethod
    def _for_side_effects(module: str) -> str:
        """An import that still runs a module of the project once no name is taken from it."""
        dots, name = module[: len(module) - len(module.lstrip("."))], module.lstrip(".")
        parent, _, leaf = name.rpartition(".")
        if not name:
            return ""
        return f"from {dots}{parent} import {leaf} as _{leaf}" if dots or parent else f"import {leaf} as _{leaf}"

    def _from_line(self, statement: Import, module: str, names: list[str]) -> str:
        line = f"from {module} import {', '.join(names)}"
        if statement.lineno == statement.end_lineno or len(line) <= LINE_LENGTH:
            return line
        start = self.source.start(statement)
        newline = self.source.newline(start) + self.source.indentation(start)
        return f"from {module} import (" + "".join(f"{newline}    {name}," for name in names) + f"{newline})"

    def _is_alone(self, statement: ast.stmt) -> bool:
        start, end = self.source.span(statement)
        after = self.source.text[end : self.source.line_end(end)[0]].strip()
        starts_line = not self.source.text[self.source.line_start(start) : start].strip()
        is_own_line = starts_line and self.context.text.line_of_statement(statement) == self.source.line_start(start)
        return is_own_line and (not after or after.startswith("#"))

    def _replace(self, statement: Import, lines: list[str]) -> None:
        source, splicer = self.source, self.context.text.splicer
        start, end = source.span(statement)
        newline = source.newline(start) + source.indentation(start)
        comments = _COMMENT.findall(source.text, start, end)
        if not self._is_alone(statement):
            line = self.context.text.line_of_statement(statement)
            for comment in comments:
                splicer.insert(line, source.indentation(line) + comment + source.newline(line))
            semicolon = None if lines else _SEMICOLON.match(source.text, end)
            if (
                semicolon
                and self.scopes.block(statement)[-1] is not statement
                and source.text[semicolon.end()] not in "#\r\n"
            ):
                splicer.replace(start, semicolon.end(), "")
            else:
                splicer.replace(start, end, "; ".join(lines) or "pass")
            return
        text_end, next_line = source.line_end(end)
        trailing = source.text[end:text_end]
        if lines:
            lines[next((place for place, line in enumerate(lines) if "#" not in line), -1)] += trailing
        elif trailing.strip():
            comments.append(trailing.strip())
        if comments or lines:
            splicer.replace(start, text_end, newline.join(comments + lines))
        else:
            splicer.replace(source.line_start(start), next_line, "")

    def _insert_before(self, statement: ast.stmt, lines: list[str], is_import: bool = True) -> None:
        source = self.source
        block = self.scopes.block(statement)
        index = block.index(statement)
        offset = self.context.text.line_of_statement(statement)
        if not hasattr(statement, "body") and source.text[offset : source.start(statement)].strip():
            self.context.text.splicer.insert(source.start(statement), "".join(f"{line}; " for line in lines))
            return
        newline, indentation = source.newline(offset), source.indentation(offset)
        text = "".join(indentation + line + newline for line in lines)
        if index and not isinstance(statement, Import):
            offset = source.line_end(source.end(block[index - 1]))[1]
            text = text if (is_import and isinstance(block[index - 1], Import)) or indentation else newline + text
        elif not indentation and not isinstance(statement, Import):
            text += newline * (1 + hasattr(statement, "decorator_list"))
        self.context.text.splicer.insert(offset, text)


def _goes_on_without(handler: ast.ExceptHandler) -> bool:
    caught = {getattr(node, "id", "") for node in ast.walk(handler.type)} if handler.type else {"Exception"}
    is_fatal = any(isinstance(node, ast.Raise) for node in handler.body)
    return not is_fatal and not caught.isdisjoint(("ImportError", "ModuleNotFoundError", "Exception"))


def _shims_first(lines: list[str]) -> list[str]:
    """The shims import Paddle quietly, and check its release, only if they get there first."""
    first = next((line for line in lines if _IMPORT_OF_SHIMS.match(line)), None)
    return lines if first is None else [first, *(line for line in lines if line is not first)]


def _import_as(module: str, name: str) -> str:
    return f"import {module}" if module == name else f"import {module} as {name}"


def _is_module(root: str, parts: list[str]) -> bool:
    return is_shim_module(parts) if root == "shims" else all(part.islower() for part in parts)
