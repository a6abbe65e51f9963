"""`torch2paddle -i SRC [-o OUT]`, and the modes that work on files where they stand."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..project import files
from ..project.convert import DEFAULT_OUTPUT, convert_in_place, convert_project
from ..report import terminal
from ..report.results import ProjectResult
from ..version import __version__
from .arguments import parse_arguments
from .tuning import tuned_for_converting

LOG_NAME = "torch2paddle.log"
_SAMPLE = "import torch\n\nx = torch.cat([torch.tensor([1.0]), torch.tensor([2.0])], dim=0)\n"


def run(arguments: list[str]) -> int:
    options = parse_arguments(arguments)
    if options.run_check:
        return _check_installation()
    log = _log_file(options.log_file)
    for path in filter(None, [*options.report, log]):
        if path.is_dir():
            raise UsageError(f"{path}: this is a folder")
    with tuned_for_converting():
        result = _convert(options)
    # Files come first: whoever reads the terminal may stop reading.
    lines = [terminal.printable(line) for line in _lines(result, options)]
    texts = {path: _report(result, path) for path in options.report}
    if log:
        texts[log] = "".join(f"{line}\n" for line in lines)
    is_saved = all([_save(path, text) for path, text in texts.items()])  # noqa: C419  (try every one)
    if options.diff:
        sys.stdout.buffer.writelines(terminal.diff_lines(result))
    (sys.stderr if options.diff else sys.stdout).writelines(f"{line}\n" for line in lines)
    return 0 if is_saved and _is_done(result, options) else 1


def _convert(options: Namespace) -> ProjectResult:
    shows_progress = sys.stderr.isatty() and options.log_level != "WARNING"
    shared: dict[str, Any] = {name: getattr(options, name) for name in ("rules", "exclude", "exclude_packages")}
    shared.update(force=options.force, overwrite=options.overwrite, shims=options.shims, jobs=options.jobs)
    shared.update(plain=options.plain)
    shared.update(progress=terminal.ProgressBar(sys.stderr) if shows_progress else None)
    if options.paths:
        return convert_in_place(options.paths, write=options.in_place, **shared)
    return convert_project(options.input, options.output or DEFAULT_OUTPUT, link=options.link, **shared)


def _lines(result: ProjectResult, options: Namespace) -> Iterator[str]:
    if options.log_level == "DEBUG":
        for file in result.files:
            yield f"{file.status} {file.path}"
            yield from (f"  line {use.line}: {use.api}: {use.fate}" for use in file.uses)
    elif options.in_place and options.log_level == "INFO":
        yield from (f"converted {result.output / file.path}" for file in result.files if file.status == "converted")
    if options.log_level != "WARNING":
        yield from (f"created {result.output / path}: commit it with your code" for path in result._added)
        yield from map(str, result.notes)
    yield from map(str, result.diagnostics)
    if options.show_all_api or options.show_unsupported_api:
        yield from terminal.api_lines(result, only_marked=not options.show_all_api)
    if options.log_level != "WARNING":
        yield from terminal.summary_lines(result, is_written=not (options.diff or options.check))
        if not options.paths:
            yield f"Output: {result.output}"
        yield from terminal.install_lines(result)


def _is_done(result: ProjectResult, options: Namespace) -> bool:
    statuses = {file.status for file in result.files}
    if "failed" in statuses or (options.paths and "converted" in statuses):
        return False
    return bool(result.ok or options.allow_marks)


def _report(result: ProjectResult, path: Path) -> str:
    if path.suffix.lower() == ".html":
        from ..report.page import html_report

        return html_report(result)
    from ..report.documents import json_report, sarif_report

    is_sarif = path.name.lower().endswith((".sarif", ".sarif.json"))
    return sarif_report(result) if is_sarif else json_report(result)


def _log_file(name: str | None) -> Path | None:
    if name in (None, "disable"):  # PaConvert's word for no log
        return None
    path = Path(name)
    return path / LOG_NAME if path.is_dir() or name.endswith("/") else path


def _save(path: Path, text: str) -> bool:
    data = text.encode("utf-8", "backslashreplace")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device is written to, not replaced
            path.write_bytes(data)
        else:
            files.write(path.resolve(), data)
    except OSError as error:
        print(f"torch2paddle: error: cannot write {path}: {files.cause_of(error)}", file=sys.stderr)
        return False
    return True


def _check_installation() -> int:
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sample.py").write_text(_SAMPLE, encoding="utf-8")
        result = convert_project(Path(folder, "sample.py"), Path(folder, "output"))
    works = result.ok and [file.status for file in result.files] == ["converted"]
    print(
        *result.diagnostics, f"torch2paddle {__version__} {'works' if works else 'cannot convert its sample'}", sep="\n"
    )
    return 0 if works else 1
