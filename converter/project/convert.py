"""Convert a string, a file or a folder."""

from __future__ import annotations

import ast
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path, PurePath

from ..analysis.modules import Modules, Summary
from ..analysis.source import parse
from ..errors import SourceError, UsageError
from ..report.codes import Code
from ..report.results import Conversion, Diagnostic, FileResult, ProjectResult, ShimNeeds
from ..rewrite.engine import rewrite_module
from ..rewrite.ledger import earlier_marks
from ..rules.ruleset import RuleSet, load_rules
from . import files, placement

PathLike = str | os.PathLike[str]
DEFAULT_OUTPUT = "paddle_project"
# Trees are many times the size of their text: past this much text, a file is parsed again instead of kept.
KEPT_CHARACTERS = 2_000_000


def convert_source(code: str, *, path: str = "<string>", rules: Iterable[PathLike] = ()) -> Conversion:
    """Convert the text of one module. `rules` are JSON rule files that extend the built-in ones.

    The result imports `paddle_shims`, which `convert_project` writes. Raises SourceError if `code` is not Python.
    """
    return convert_text(code, load_rules(rules), path)


def convert_text(code: str, rules: RuleSet, path: str = "<string>") -> Conversion:
    try:
        tree, file = parse(code.removeprefix("\ufeff")), PurePath("__main__.py")
        modules = Modules({file: Summary.of(tree)}, rules)
        result = _convert_module(code.removeprefix("\ufeff"), tree, modules, file, path)
    except SourceError as error:
        raise SourceError(error.cause, error.line, error.column, path) from None
    return replace(result, code="\ufeff" + result.code) if code.startswith("\ufeff") else result


def convert_project(
    source: PathLike, output: PathLike = DEFAULT_OUTPUT, *, rules: Iterable[PathLike] = ()
) -> ProjectResult:
    """Convert a file or a folder into the folder `output`, copying whatever is not Python.

    `source` is never changed. A file that cannot be converted is copied and reported. Raises UsageError.
    """
    return _Project(Path(source), Path(output), load_rules(rules)).convert()


def _convert_module(text: str, tree: ast.Module | None, modules: Modules, file: PurePath, shown: str) -> Conversion:
    if not modules.handles_tensors(file):
        return Conversion(text, tuple(earlier_marks(text, shown)))
    return rewrite_module(text, tree or parse(text), modules, file, shown)


class _Project:
    def __init__(self, source: Path, output: Path, rules: RuleSet) -> None:
        _check_paths(source, output)
        self.rules, self.output = rules, output
        self.root = source if source.is_dir() else source.parent
        self.paths = list(files.walk(source, output.resolve())) if source.is_dir() else [Path(source.name)]
        self.is_single_file = not source.is_dir()
        self.trees: dict[Path, ast.Module] = {}
        self.needs: dict[PurePath, ShimNeeds] = {}

    def convert(self) -> ProjectResult:
        modules = Modules(self._summaries(), self.rules, self.root.resolve().name)
        try:
            self.output.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"{self.output}: cannot create the output folder: {error.strerror}") from None
        results = [result for path in self.paths if (result := self._process(path, modules))]
        if self.needs:
            try:
                placement.write_shims(self.output, self.rules, reduce(or_, self.needs.values()))
                placement.write_forwarders(self.output, modules, self.needs.keys())
            except OSError as error:
                problem = Diagnostic(
                    str(self.output / placement.PACKAGE), 1, 1, Code.T003.name, f"cannot write: {error}"
                )
                results.append(FileResult(Path(placement.PACKAGE), "failed", (problem,)))
        return ProjectResult(self.output, tuple(results))

    def _is_python(self, path: Path) -> bool:
        if self.is_single_file:
            return True
        is_ours = placement.PACKAGE in (*path.parts, path.stem)
        return (
            path.suffix == ".py"
            and not is_ours
            and (self.root / path).is_file()
            and not (self.root / path).is_symlink()
        )

    def _summaries(self) -> dict[PurePath, Summary]:
        summaries: dict[PurePath, Summary] = {}
        kept = 0
        for path in filter(self._is_python, self.paths):
            try:
                text, _ = files.decode((self.root / path).read_bytes())
                tree = parse(text)
            except (OSError, SourceError):
                continue  # reported when its turn comes
            summaries[path] = Summary.of(tree)
            if (kept := kept + len(text)) < KEPT_CHARACTERS:
                self.trees[path] = tree
        return summaries

    def _process(self, path: Path, modules: Modules) -> FileResult | None:
        """Write one path of the output. No fault of one file stops the others."""
        source, destination = self.root / path, self.output / path
        try:
            if not self._is_python(path):
                files.copy(source, destination)
                return None
            result, data = self._converted(path, modules, source.read_bytes())
            files.write(destination, data, like=source)
        except OSError as error:
            return self._failure(path, Code.T003, f"cannot copy to {destination}: {error.strerror or error}")
        return result

    def _converted(self, path: Path, modules: Modules, original: bytes) -> tuple[FileResult, bytes]:
        try:
            text, encoding = files.decode(original)
            tree = self.trees.pop(path, None) if path in modules.summaries else parse(text)
            conversion = _convert_module(text, tree, modules, path, str(self.root / path))
            is_changed = conversion.code != text
            if is_changed:
                _check_output(conversion.code)
            data = conversion.code.encode(encoding, "backslashreplace") if is_changed else original
        except SourceError as error:
            return self._failure(
                path, Code.T001, f"{error.cause}; copied unchanged", error.line, error.column
            ), original
        except Exception as error:
            return self._failure(
                path, Code.T002, f"internal error, {type(error).__name__}: {error}; copied unchanged"
            ), original
        if conversion._needs:
            self.needs[path] = conversion._needs
        return FileResult(
            path, "converted" if is_changed else "unchanged", conversion.diagnostics, conversion.uses
        ), data

    def _failure(self, path: Path, code: Code, message: str, line: int = 1, column: int = 1) -> FileResult:
        return FileResult(path, "failed", (Diagnostic(str(self.root / path), line, column, code.name, message),))


def _check_output(code: str) -> None:
    try:
        parse(code)
    except SourceError as error:
        raise AssertionError(f"line {error.line} of the output is not valid Python") from None


def _check_paths(source: Path, output: Path) -> None:
    if not source.exists():
        raise UsageError(f"{source}: no such file or folder")
    if output.exists() and not output.is_dir():
        raise UsageError(f"{output}: the output must be a folder")
    folder = source.resolve() if source.is_dir() else source.parent.resolve()
    if output.resolve() == folder:
        raise UsageError(f"{output}: the output would overwrite the input; name another folder")
    if source.is_dir() and output.resolve() in folder.parents:
        inside = folder.relative_to(output.resolve())
        if (folder / inside).exists():
            raise UsageError(f"{output}: {source / inside} would be written over the input; name another folder")
