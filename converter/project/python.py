"""Converting the text of one Python module, and making sure that the result is Python."""

from __future__ import annotations

import ast
import re
import sys
import warnings
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from ..analysis.modules import Modules
from ..analysis.skipping import is_file_skipped, skipped_lines
from ..analysis.source import LINE_END, parse
from ..analysis.summary import Summary
from ..errors import SourceError
from ..plain.rounds import settled
from ..report.results import Conversion
from ..rewrite.engine import rewrite_module
from ..rewrite.ledger import earlier_marks
from ..rules.ruleset import RuleSet

_PROBE = re.compile(r"\b(importlib|__import__|sys\.modules|pkg_resources|pkgutil)")
_PADDLE = re.compile(r"\b(import|from) paddle")
_TORCH_NAME = re.compile(r"""(?<![\w."'])(torch|torchvision|nn|optim|F)\.\w""")
_OPERATOR = re.compile(r"""["'](\w+)::""")
_STRAY_CHARACTERS = ("invalid character", "non-printable character", "null bytes")  # which no Python takes
_SIGNS_OF_PYTHON_2 = ("Missing parentheses in call", "leading zeros in decimal", "multiple exception types")


def convert_text(code: str, rules: RuleSet, path: str = "<string>", plain: bool = False) -> Conversion:
    """Convert a module that stands alone. Raises SourceError."""
    text, file = code.removeprefix("\ufeff"), PurePath("__main__.py")
    if is_file_skipped(text):
        return Conversion(code)
    try:
        tree = parse_module(text)
        modules = Modules({file: summarise(text, tree)}, rules)
        convert = partial(convert_module, text, tree, modules, file, path)
        result = settled(modules, [file], lambda: [convert()])[0] if plain else convert()
    except SourceError as error:
        raise SourceError(error.cause, error.line, error.column, path) from None
    return replace(result, code=code[: len(code) - len(text)] + result.code)


def parse_module(text: str) -> ast.Module:
    """Raises SourceError, with the likely reason why this Python refuses the text."""
    try:
        tree: ast.Module = parse(text)
    except SourceError as error:
        if not error.cause.startswith("syntax error") or any(sign in error.cause for sign in _STRAY_CHARACTERS):
            raise
        if any(sign in error.cause for sign in _SIGNS_OF_PYTHON_2):
            hint = "this looks like Python 2"
        else:
            hint = "read as Python {}.{}; newer syntax needs torch2paddle on a newer Python".format(*sys.version_info)
        raise SourceError(f"{error.cause} ({hint})", error.line, error.column) from None
    return tree


def summarise(text: str, tree: ast.Module) -> Summary:
    summary = Summary.of(tree, skipped_lines(text))
    summary.attributes.note_text(text)
    if "custom_op" in text:
        summary.operator_spaces = set(_OPERATOR.findall(text))
    return summary


def convert_module(text: str, tree: ast.Module | None, modules: Modules, file: PurePath, shown: str) -> Conversion:
    """`tree` spares parsing the text again. Raises SourceError."""
    if not (modules.handles_tensors(file) or _may_ask_for_torch(text, file, modules) or _may_have_lost_imports(text)):
        return Conversion(text, tuple(earlier_marks(text, shown)))
    try:
        return rewrite_module(text, tree or parse(text), modules, file, shown)
    except RecursionError:
        raise SourceError("nested too deeply to convert") from None


def _may_ask_for_torch(text: str, file: PurePath, modules: Modules) -> bool:
    """Not Paddle's own code, nor a build script, which runs before Paddle is installed."""
    can_get_name = "torch" in text or modules.is_library
    return can_get_name and file.name != "setup.py" and bool(_PROBE.search(text)) and not _PADDLE.search(text)


def _may_have_lost_imports(text: str) -> bool:
    if "paddle" not in text or not _PADDLE.search(text):
        return False
    return any(not re.search(rf"\bimport .*\b{name}\b", text) for name in {*_TORCH_NAME.findall(text)})


def check_output(original: str, converted: str) -> None:
    """Raises SourceError if the fault was in the original, and AssertionError if it is the converter's."""
    if (fault := _compile_fault(converted)) is None:
        return
    if earlier := _compile_fault(original):
        raise earlier
    if "too many nested" in fault.cause or "too deep" in fault.cause:  # `x.f().g()` can become `g(f(x))`
        raise SourceError("the converted code would be nested too deeply for Python; split the longest expression")
    raise AssertionError(f"line {fault.line} of the output has a {fault.cause}")


def _compile_fault(text: str) -> SourceError | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(LINE_END.sub("\n", text) if "\r" in text else text, "<output>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return SourceError(f"syntax error: {error.msg}", error.lineno or 1, error.offset or 1)
    except (RecursionError, MemoryError):
        return SourceError("nesting too deep for Python's compiler")
    return None
