"""Jupyter notebooks. Their code cells are converted as one module, and spliced back into the JSON text."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..analysis.source import Source, parse
from ..errors import SourceError
from ..report.codes import Code
from ..report.results import Conversion, Diagnostic
from .magics import Magics, is_python_cell, split_lines
from .notices import command_notices

# A statement, so that no edit reaches across it and an indented cell cannot continue the one before.
_BOUNDARY = "\n_t2p_cell_\n"
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()
_IMPORTS_TORCH = re.compile(r"^[ \t]*(?:import|from) torch(?:vision)?\b", re.MULTILINE)
_TORCH_CODE = re.compile(r"(?<![\w./-])torch(?:vision)?\.[A-Za-z_]|\b(?:import|from) torch(?:vision)?\b")


@dataclass
class Cell:
    number: int  # among all cells, from 1
    span: tuple[int, int]  # of the value of "source" in the JSON text
    source: str
    first_line: int = 0  # in the notebook's code; 0 if the cell is not part of it


class Notebook:
    """Raises SourceError if the text is not a notebook."""

    def __init__(self, text: str, shown: str) -> None:
        self._text, self._shown, self._positions = text, shown, Source(text)
        self._magics = Magics()
        self._diagnostics: list[Diagnostic] = []
        self._cells: list[Cell] = []  # those that are Python
        parts, line = [], 1
        for cell in _code_cells(text):
            if (code := self._as_python(cell)) is not None:
                cell.first_line = line
                self._cells.append(cell)
                parts.append(code + _BOUNDARY)
                line += len(split_lines(parts[-1]))
        self.code = "".join(parts)

    def with_code(self, conversion: Conversion) -> tuple[Conversion, tuple[str, str]]:
        """The notebook's text from the conversion of its code; and that code before and after, for reading."""
        # A cell that loses its last line also loses the line end before the boundary.
        codes = [code.removesuffix("\n") for code in conversion.code.split(_BOUNDARY[1:])[:-1]]
        sources = [self._magics.reveal(code) for code in codes]
        parts, position = [], 0
        for cell, code, source in zip(self._cells, codes, sources, strict=True):
            if source != cell.source:
                _check_cell(code, cell)
                parts += [self._text[position : cell.span[0]], self._spelled(source, cell)]
                position = cell.span[1]
        located = [self._at(*self._cell_of(d.line), d.column, d.code, d.message, d.api) for d in conversion.diagnostics]
        converted = replace(
            conversion,
            code="".join([*parts, self._text[position:]]),
            diagnostics=tuple(sorted([*located, *self._diagnostics])),
            notes=tuple(self._at(*self._cell_of(n.line), n.column, n.code, n.message, n.api) for n in conversion.notes),
            uses=tuple(replace(use, line=self._line(*self._cell_of(use.line))) for use in conversion.uses),
        )
        return converted, (self._readable([cell.source for cell in self._cells]), self._readable(sources))

    def _as_python(self, cell: Cell) -> str | None:
        lines = split_lines(cell.source)
        code, hidden = None, list(range(1, len(lines) + 1))
        if is_python_cell(cell.source):
            try:
                code, hidden = self._magics.hide(cell.source)
            except SourceError as error:
                hidden = []
                message = f"{error.cause}; the cell stays as written"
                self._diagnostics.append(self._at(cell, error.line, error.column, Code.T001.name, message))
        for number in hidden:
            notices = list(command_notices(lines[number - 1]))
            if not notices and (found := _TORCH_CODE.search(lines[number - 1])):
                notices = [
                    (found.start(), Code.T206, "This magic is not converted. Move the code to a cell or a file.")
                ]
            self._diagnostics += [self._at(cell, number, at + 1, kind.name, text) for at, kind, text in notices]
        return code

    def _cell_of(self, line: int) -> tuple[Cell, int]:
        cell = self._cells[bisect_right(self._cells, line, key=lambda cell: cell.first_line) - 1]
        return cell, line - cell.first_line + 1

    def _line(self, cell: Cell, line: int) -> int:
        """The line of the file that holds a line of a cell: Jupyter writes one below the other."""
        first, last = map(self._positions.line_of, cell.span)
        return min(first + line, last)

    def _at(self, cell: Cell, line: int, column: int, code: str, message: str, api: str = "") -> Diagnostic:
        return Diagnostic(self._shown, self._line(cell, line), column, code, message, api, (cell.number, line))

    def _spelled(self, source: str, cell: Cell) -> str:
        """A cell's new source as JSON, laid out as the old one was."""
        old = self._text[slice(*cell.span)]
        escapes = self._positions.text.isascii()
        if old.startswith('"'):
            return json.dumps(source, ensure_ascii=escapes)
        inner = old[1:-1]
        opening, closing = inner[: len(inner) - len(inner.lstrip())], inner[len(inner.rstrip()) :]
        items = f",{opening or ' '}".join(json.dumps(line, ensure_ascii=escapes) for line in split_lines(source))
        return f"[{opening}{items}{closing}]" if items else "[]"

    def _readable(self, sources: list[str]) -> str:
        return "".join(f"# Cell {cell.number}\n{text}\n\n" for cell, text in zip(self._cells, sources, strict=True))


def _check_cell(code: str, cell: Cell) -> None:
    try:
        parse(code)
    except SourceError as error:
        raise AssertionError(f"cell {cell.number} of the output has a {error.cause}") from None


def _code_cells(text: str) -> Iterator[Cell]:
    document = _load(text)
    if "python" not in (language := _language(document.get("metadata"))).lower():
        if any(_IMPORTS_TORCH.search("".join(map(str, source))) for source in _code_sources(document["cells"])):
            raise SourceError(f"this notebook imports torch, but its metadata give {language!r} as its language")
        return
    cells_at = dict(_members(text, text.index("{")))["cells"][0]
    for index, (start, _) in enumerate(_values(text, cells_at)):
        cell = document["cells"][index]
        if not isinstance(cell, dict):
            raise SourceError(f"broken notebook: cell {index + 1} is not an object")
        if cell.get("cell_type") == "code":
            source = cell.get("source")
            if not isinstance(source, str | list) or not all(isinstance(line, str) for line in source):
                raise SourceError(f"broken notebook: the source of cell {index + 1} is not text")
            yield Cell(index + 1, dict(_members(text, start))["source"], "".join(source))


def _load(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise SourceError(f"broken notebook: not valid JSON: {error.msg}", error.lineno, error.colno) from None
    except RecursionError:
        raise SourceError("broken notebook: nested too deeply") from None
    if not isinstance(document, dict) or not isinstance(document.get("cells"), list):
        is_old = isinstance(document, dict) and "worksheets" in document
        raise SourceError("notebook of format 3: save it with Jupyter first" if is_old else "broken notebook: no cells")
    return document


def _code_sources(cells: list[Any]) -> Iterator[str | list[Any]]:
    sources = (cell.get("source") for cell in cells if isinstance(cell, dict) and cell.get("cell_type") == "code")
    return (source for source in sources if isinstance(source, str | list))


def _language(metadata: Any) -> str:
    for section, key in (("kernelspec", "language"), ("language_info", "name")):
        if isinstance(metadata, dict) and isinstance(metadata.get(section), dict) and metadata[section].get(key):
            return str(metadata[section][key])
    return "python"


def _values(text: str, opening: int) -> Iterator[tuple[int, int]]:
    """The spans of what stands in the array or object that opens at an offset of valid JSON, keys included."""
    end = opening + 1
    while (gap := _BETWEEN_VALUES.match(text, end)) and text[gap.end()] not in "]}":
        end = _DECODER.raw_decode(text, gap.end())[1]
        yield gap.end(), end


def _members(text: str, opening: int) -> Iterator[tuple[str, tuple[int, int]]]:
    spans = _values(text, opening)
    return ((json.loads(text[slice(*key)]), value) for key, value in zip(spans, spans, strict=True))
