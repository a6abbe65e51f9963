"""What a Python file or a notebook in text form holds besides code: commands, settings and requirements."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath

from ..analysis.skipping import SKIP_LINE
from ..analysis.source import LINE_END
from ..report.codes import Code
from ..report.results import Diagnostic, ShimNeeds
from ..rules.ruleset import RuleSet
from .notices import advice_for_name, command_notices

ConvertManifest = Callable[[PurePath, str], tuple[str, list[Diagnostic]]]
TEXT_NOTEBOOKS = (".md", ".Rmd", ".qmd", ".myst")
_SCRIPT_BLOCK = re.compile(r"^# /// script\r?\n((?:#(?: [^\r\n]*)?\r?\n)+?)# ///\r?$", re.MULTILINE)
_COMMENTED_MAGIC = re.compile(r"\s*# ?[!%]")  # how Jupytext stores one in a script
_COMMAND = re.compile(r"torchrun( |$)|torch\.distributed\.(run|launch)$|.*(-m torch\.|torchrun -|pip3? install )")
_TARGET = re.compile(r"""_target_["']?(?:\s*:\s*str)?\]?\s*[:=]\s*["']?((?:torch|torchvision)(?:\.\w+)+)""")
_SIGNS = [  # each starts with fixed text, which is quick to search for
    _TARGET,
    re.compile(r"torch(run|\.distributed\.(run|launch))"),
    *(re.compile(rf"{tool}\b[^\n]*install[^\n]*torch") for tool in ("pip3?", "conda")),
]
_IS_NOTEBOOK = re.compile(r"^\s*(jupytext|kernelspec):|^```+ ?\{(code-cell|python)", re.MULTILINE)
_IMPORT = re.compile(r"\s*(import|from) torch(vision)?\b")
_OF_TEXT_NOTEBOOK = (
    "This notebook's torch code stays. Convert its .ipynb or .py form, and write this file again from that."
)


def with_script_metadata(text: str, convert: ConvertManifest) -> tuple[str, list[Diagnostic]]:
    """Converts the requirements in a block of PEP 723."""
    if "# /// script" not in text or not (block := _SCRIPT_BLOCK.search(text)):
        return text, []
    toml = "".join(re.sub("^# ?", "", line) for line in block[1].splitlines(keepends=True))
    converted, found = convert(PurePath("script.pep723"), toml)
    above = len(LINE_END.findall(text, 0, block.start(1)))
    found = [replace(diagnostic, line=diagnostic.line + above, column=diagnostic.column + 2) for diagnostic in found]
    if converted == toml:
        return text, found
    commented = "".join(f"#{' ' * bool(line.strip())}{line}" for line in converted.splitlines(keepends=True))
    return text[: block.start(1)] + commented + text[block.end(1) :], found


def has_signs(text: str) -> bool:
    """Whether `string_notices` can find anything in a module."""
    return "torch" in text and any(sign.search(text) for sign in _SIGNS)


def string_notices(
    text: str, tree: ast.Module, shown: str, rules: RuleSet
) -> Iterator[tuple[Diagnostic, ShimNeeds | None]]:
    """Commands that Python code runs, and classes that it names for Hydra. Documentation is passed over."""
    nodes = list(ast.walk(tree))
    documentation: set[ast.AST] = {node.value for node in nodes if isinstance(node, ast.Expr)}
    documentation |= {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "help"}
    documentation |= {part for node in nodes if isinstance(node, (ast.Raise, ast.Assert)) for part in ast.walk(node)}
    strings = [node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    lines = LINE_END.split(text)
    for node in strings:
        if node in documentation or SKIP_LINE.search(lines[node.lineno - 1]):
            continue
        for line in filter(_COMMAND.match, map(str.strip, str(node.value).splitlines())):
            for _, code, message in command_notices(line):
                yield Diagnostic(shown, node.lineno, node.col_offset + 1, code.name, message), None
    written = {
        n for node in strings if node not in documentation for n in range(node.lineno, (node.end_lineno or 0) + 1)
    }
    for number, line in enumerate(lines, 1):
        if magic := _COMMENTED_MAGIC.match(line):
            for at, code, message in command_notices(line[magic.end() :]):
                yield Diagnostic(shown, number, magic.end() + at + 1, code.name, message), None
        elif number in written and not SKIP_LINE.search(line):
            for found in _TARGET.finditer(line):
                if advice := advice_for_name(found[1], rules):
                    yield Diagnostic(shown, number, found.start(1) + 1, Code.T204.name, advice[0], found[1]), advice[1]


def text_notebook_notices(text: str, shown: str) -> list[Diagnostic]:
    """For Markdown that Jupytext, MyST or Quarto runs."""
    lines = enumerate(LINE_END.split(text) if _IS_NOTEBOOK.search(text) else (), 1)
    first = next((number for number, line in lines if _IMPORT.match(line) and not SKIP_LINE.search(line)), None)
    return [Diagnostic(shown, first, 1, Code.T207.name, _OF_TEXT_NOTEBOOK)] if first else []
