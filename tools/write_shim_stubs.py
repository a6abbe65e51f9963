"""Write the `__init__.pyi` of each namespace of the shims that gets its names at run time, for editors to read."""

from __future__ import annotations

import ast
import importlib
import keyword
import pkgutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from torch2paddle.rules.model import TENSOR
from torch2paddle.rules.ruleset import builtin_rules

ROOT = Path(__file__).resolve().parents[1]
NOTICE = "# Written by tools/write_shim_stubs.py."
TOPICS = ("_ops", "_derived")


def _tree(module: ModuleType) -> ast.Module:
    return ast.parse(Path(str(module.__file__)).read_bytes())


def _written_names(module: ModuleType) -> set[str]:
    """The names that a type checker finds in a module."""
    names = set()
    for statement in _tree(module).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.add(statement.name)
        elif isinstance(statement, ast.ImportFrom):
            names.update(alias.asname or alias.name for alias in statement.names)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            names.update(n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return names


def _modules_of(package: ModuleType) -> Iterator[ModuleType]:
    for item in pkgutil.iter_modules(package.__path__):
        if item.ispkg and item.name in TOPICS:
            yield from _modules_of(importlib.import_module(f"{package.__name__}.{item.name}"))
        elif not item.ispkg:
            yield importlib.import_module(f"{package.__name__}.{item.name}")


def _names_from_rules() -> dict[str, set[str]]:
    """By module: the names for which the converter generates a signature or a namespace."""
    rules, names = builtin_rules(), defaultdict(set)
    for namespace in (*rules.namespaces, TENSOR):
        module = "paddle_" + rules.mirror(namespace)
        names[module.rpartition(".")[0]].add(module.rpartition(".")[2])
        for spelling, name in rules.spellings_in(namespace):
            if (rule := rules.get(name)) and not rule.unsupported and rule.kind != "property":
                names[module].add(spelling.rpartition(".")[2])
    return names


def stub(package: ModuleType, generated: set[str]) -> str:
    inner = sorted(item.name for item in pkgutil.iter_modules(package.__path__) if not item.name.startswith("_"))
    exported, homes = set(getattr(package, "__all__", ())), {}
    for module in _modules_of(package):
        for name in exported & _written_names(module) & {*getattr(module, "__all__", ())}:
            if getattr(module, name) is getattr(package, name):
                homes[name] = module.__name__.removeprefix(package.__name__)
    for statement in _tree(package).body:
        if isinstance(statement, ast.ImportFrom) and statement.level and "lazy" not in (statement.module or ""):
            home = "." * statement.level + (statement.module or "")
            homes.update({a.name: home for a in statement.names if not (a.asname or a.name).startswith("_")})
    homes = {**dict.fromkeys(inner, "."), **homes}
    own = {name for name in _written_names(package) if hasattr(package, name) and not name.startswith("_")}
    others = (exported | generated | own) - homes.keys() - {"", "annotations"}
    lines = [NOTICE, *["from typing import Any as _Any"] * bool(others), ""]
    lines += [f"from {home} import {name} as {name}" for name, home in sorted(homes.items(), key=lambda x: x[::-1])]
    lines += ["", *(f"{name}: _Any" for name in sorted(others) if not keyword.iskeyword(name))]
    return "\n".join(lines).rstrip() + "\n"


def stubs() -> dict[Path, str]:
    sys.path.insert(0, str(ROOT))
    generated, found = _names_from_rules(), {}
    for path in sorted((ROOT / "paddle_shims").rglob("__init__.py")):
        parts, text = path.parent.relative_to(ROOT).parts, path.read_text(encoding="utf-8")
        has_code = "\nclass " in text or text.count("\ndef ") > 2 or "import *" in text
        if "lazy_namespace" in text and not has_code:
            name = ".".join(parts)
            found[path.with_suffix(".pyi")] = stub(importlib.import_module(name), generated[name])
    return found


if __name__ == "__main__":
    check = sys.argv[1:] == ["--check"]
    stale = {path: text for path, text in stubs().items() if not path.exists() or path.read_text("utf-8") != text}
    if check:
        sys.exit(f"run tools/write_shim_stubs.py for {', '.join(map(str, stale))}" if stale else 0)
    for path, text in stale.items():
        path.write_text(text, encoding="utf-8")
