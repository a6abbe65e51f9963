"""What becomes of each file of a project. Nothing is written here, and no fault of one file gets past it."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Literal

from ..analysis.libraries import Libraries
from ..analysis.modules import Modules
from ..analysis.skipping import is_file_skipped
from ..analysis.summary import Summary
from ..errors import SourceError
from ..report.codes import Code
from ..report.results import Change, Conversion, Diagnostic, FileResult, ShimNeeds, joined_needs
from ..rules.ruleset import RuleSet
from . import embedded, files, manifests, notices
from .decoding import Decoded, decode_python, decode_text
from .python import check_output, convert_module, parse_module, summarise
from .tree import SHIMS, Tree

Form = Literal["python", "notebook", "text"]
SIZE_LIMITS: dict[Form, int] = {
    "python": 8 * files.MEGABYTE,
    "notebook": 128 * files.MEGABYTE,
    "text": 8 * files.MEGABYTE,
}
# A tree is about a hundred times the size of its text: past this much text, a file is parsed again instead.
KEPT_CHARACTERS = 1_500_000
_DATA_SUFFIXES = (".json", ".yaml", ".yml", ".md")  # a large one is a data set, not a configuration
_IMPORT_LINE = re.compile(r"^[ \t]*(?:import|from)[ \t]+(.+?)(?: import\b|#|$)", re.MULTILINE)
_PYTHON_SCRIPT = re.compile(rb"#![^\r\n]*python")


def form_of(root: Path, path: Path) -> Form | None:
    """None for a file that is only copied."""
    if SHIMS in path.parts or path.stem in (SHIMS, f"_{SHIMS}"):
        return None
    if path.suffix in (".py", ".pyi", ".pyw"):
        return "python"
    if path.suffix == ".ipynb":
        return "notebook"
    if manifests.format_of(path) or notices.is_scanned(path) or notices.is_lock_file(path):
        return "text"
    if path.suffix in embedded.TEXT_NOTEBOOKS:
        return "text"
    return "python" if not path.suffix and _has_python_shebang(root / path) else None


def _has_python_shebang(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return bool(_PYTHON_SCRIPT.match(stream.read(200)))
    except OSError:
        return False  # copying it will say why


def module_path(path: PurePath) -> PurePath:
    """A file's place among the modules. What Python cannot import gets a name that no import leads to."""
    return path if path.suffix == ".py" else path.with_name(f"{path.name}-.py")


def failure(tree: Tree, path: Path, code: Code, message: str, line: int = 1, column: int = 1) -> FileResult:
    return FileResult(path, "failed", (Diagnostic(tree.shown(path), line, column, code.name, message),))


@dataclass
class Documents:
    """The files of a tree that can hold torch, by form."""

    tree: Tree
    forms: dict[Path, Form]
    rules: RuleSet
    paddle_requirement: str
    modules: Modules | None = None  # once every file is summarised
    _trees: dict[Path, ast.Module] = field(default_factory=dict)
    _kept: int = 0

    def summary(self, path: Path) -> tuple[Summary, bool] | None:
        """Also whether the file asks to be skipped. None if it cannot be read, which `result` reports."""
        try:
            code = self.code(path)
            tree = parse_module(code)
            summary = summarise(code, tree)
        except Exception:
            return None
        if self._kept < KEPT_CHARACTERS:
            self._trees[path] = tree
        self._kept += len(code)
        summary.is_script |= path.suffix not in (".py", ".pyi")
        return summary, is_file_skipped(code)

    def imports_torch(self, path: Path, libraries: Libraries) -> bool:
        """Or a library that gives tensors. Parses only a file whose text suggests it."""
        names = "|".join(map(re.escape, sorted(self.rules.top_names)))
        try:
            code = self.code(path)
            imported = (name for line in _IMPORT_LINE.findall(code) for name in re.findall(r"(?<![\w.])\w[\w.]*", line))
            if not re.search(rf"(?:import|from|,)[\s\\]*(?:{names})\b", code) and not any(
                map(libraries.gives_tensors, imported)
            ):
                return False
            imports = summarise(code, parse_module(code)).imports
        except Exception:
            return False  # it gives no names either; `result` reports it
        outside = [f"{item.module}.{item.name}" for item in imports if not item.level]
        return any(self.rules.covers(name) or libraries.gives_tensors(name) for name in outside)

    def code(self, path: Path) -> str:
        """The Python of a module or a notebook. Raises OSError and SourceError."""
        text = self._read(path).text
        if self.forms[path] == "python":
            return text
        from .notebooks import Notebook

        return Notebook(text, "").code

    def result(self, path: Path) -> FileResult | None:
        """None for a text file about which there is nothing to say."""
        convert = {"python": self._python, "notebook": self._notebook, "text": self._text}[self.forms[path]]
        try:
            return convert(path)
        except OSError as error:
            return failure(self.tree, path, Code.T003, f"cannot read: {files.cause_of(error)}")
        except SourceError as error:
            if path.suffix not in (".ipynb", ".toml") and not self._mentions_torch(path):
                return self._copied(path, error)
            return failure(self.tree, path, Code.T001, f"{error.cause}; left unchanged", error.line, error.column)
        except Exception as error:
            return failure(self.tree, path, Code.T002, f"internal error, {error!r}; left unchanged")

    def _mentions_torch(self, path: Path) -> bool:
        try:
            with (self.tree.root / path).open("rb") as stream:  # of UTF-16, every other byte is zero
                return b"torch" in stream.read(SIZE_LIMITS["notebook"]).replace(b"\0", b"").lower()
        except OSError:
            return True

    def _copied(self, path: Path, error: SourceError) -> FileResult | None:
        """A template, or the side file of macOS, that only has the name of Python."""
        if self.forms[path] != "python" or path.name.startswith("._"):
            return FileResult(path, "unchanged") if self.forms[path] == "python" else None
        message = f"{error.cause}; copied, since it does not mention torch"
        note = Diagnostic(self.tree.shown(path), error.line, error.column, Code.T302.name, message)
        return FileResult(path, "unchanged", notes=(note,))

    def _read(self, path: Path) -> Decoded:
        data = files.read(self.tree.root / path, SIZE_LIMITS[self.forms[path]])
        return decode_python(data) if self.forms[path] == "python" else decode_text(data)

    def _python(self, path: Path) -> FileResult:
        assert self.modules
        source, file = self._read(path), module_path(path)
        if is_file_skipped(source.text):
            return FileResult(path, "unchanged")
        tree, has_signs = self._trees.pop(path, None), embedded.has_signs(source.text)
        if tree is None and (has_signs or file not in self.modules.summaries):
            tree = parse_module(source.text)
        conversion = convert_module(source.text, tree, self.modules, file, self.tree.shown(path))
        code, more = self._with_dependencies(path, conversion.code)
        shown = self.tree.shown(path)
        code, of_script = embedded.with_script_metadata(code, partial(self._with_dependencies, shown=shown))
        if code != source.text:
            check_output(source.text, code)
        advised = list(embedded.string_notices(source.text, tree, shown, self.rules)) if tree and has_signs else []
        more += [notice for notice, _ in advised]
        needs = joined_needs([conversion._needs, *(wanted for _, wanted in advised)])
        result = _result(path, source.changed_to(code), [*conversion.diagnostics, *more, *of_script])
        return _with_findings(result, conversion, needs)

    def _notebook(self, path: Path) -> FileResult:
        from .notebooks import Notebook

        assert self.modules
        source, shown = self._read(path), self.tree.shown(path)
        notebook = Notebook(source.text, shown)
        of_code = convert_module(notebook.code, self._trees.pop(path, None), self.modules, module_path(path), shown)
        conversion, cells = notebook.with_code(of_code)
        change = source.changed_to(conversion.code)
        result = _result(path, change and change._replace(cells=cells), list(conversion.diagnostics))
        return _with_findings(result, conversion, conversion._needs)

    def _text(self, path: Path) -> FileResult | None:
        is_data = path.suffix in _DATA_SUFFIXES and (self.tree.root / path).stat().st_size > files.MEGABYTE
        if is_data:
            return None
        source = self._read(path)
        if "torch" not in source.text.lower():
            return None
        text, diagnostics = self._with_dependencies(path, source.text)
        needs = None
        if path.suffix in embedded.TEXT_NOTEBOOKS:
            diagnostics += embedded.text_notebook_notices(source.text, self.tree.shown(path))
        elif notices.is_lock_file(path):
            diagnostics += notices.lock_notices(source.text, self.tree.shown(path))
        elif notices.is_scanned(path):
            found, needs = notices.find_notices(source.text, path, self.tree.shown(path), self.rules)
            diagnostics += found
        result = replace(_result(path, source.changed_to(text), diagnostics), _needs=needs)
        return result if result._change or diagnostics else None

    def _with_dependencies(self, path: PurePath, text: str, shown: str = "") -> tuple[str, list[Diagnostic]]:
        if not manifests.format_of(path) or "torch" not in text.lower():
            return text, []
        from .dependencies import convert_dependencies

        shown = shown or self.tree.shown(Path(path))
        return convert_dependencies(text, path, shown, self.paddle_requirement, self.rules.roots)


def _with_findings(result: FileResult, conversion: Conversion, needs: ShimNeeds | None) -> FileResult:
    notes = (*result.notes, *conversion.notes)
    return replace(result, uses=conversion.uses, _needs=needs, notes=notes, _facts=conversion._facts)


def _result(path: Path, change: Change | None, diagnostics: list[Diagnostic]) -> FileResult:
    notes = tuple(found for found in diagnostics if found.code == Code.T301.name)
    left = tuple(sorted(found for found in diagnostics if found not in notes))
    return FileResult(path, "converted" if change else "unchanged", left, _change=change, notes=notes)
