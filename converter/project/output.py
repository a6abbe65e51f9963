"""Writing a plan into an output folder, beside copies of everything else."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..errors import UsageError
from ..report.codes import Code
from ..report.results import FileResult
from . import files, record
from .planning import Plan
from .record import Record
from .tree import RECORD, SHIMS, Tree

_KEPT = "{} is not as torch2paddle left it, and is kept. Pass --overwrite {}, or --force for all such files."
Force = bool | frozenset[Path]  # whether to overwrite hand edits, or the absolute paths of the files in which to


class Writer:
    """Writes below one folder, never through a link, and not over what someone else put there."""

    def __init__(self, plan: Plan, folder: Path, record_name: str = RECORD, force: Force = False) -> None:
        self.plan, self.folder, self.force = plan, folder, force
        self.record = Record(folder / record_name)
        self._safe = {""}  # folders that are known to be real ones

    def data(self, path: Path, data: bytes, like: Path | None = None, reported_as: Path | None = None) -> None:
        self._put(path, lambda: record.of_data(data), partial(files.write, data=data, like=like), reported_as or path)

    def copy(self, path: Path, source: Path, reported_as: Path | None = None) -> None:
        self._put(path, partial(record.of_path, source), partial(files.copy, source), reported_as or path)

    def link(self, path: Path, target: str) -> None:
        self._put(path, partial(record.of_link, target), partial(files.link, target=target), path)

    def make_folder(self, path: Path) -> None:
        self._make_folder("/".join(path.parts))

    def _make_folder(self, key: str) -> None:
        if key in self._safe:
            return
        self._make_folder(key.rpartition("/")[0])
        if (self.folder / key).is_symlink():
            raise OSError(f"{self.folder / key} is a link")
        (self.folder / key).mkdir(exist_ok=True)
        self._safe.add(key)

    def finish(self, reported_as: Path = Path()) -> None:
        try:
            self.record.save()
        except OSError as error:
            self.plan.fail(reported_as, Code.T003, f"cannot write {self.record.path}: {files.cause_of(error)}")

    def _is_forced(self, destination: Path) -> bool:
        return self.force if isinstance(self.force, bool) else Path(os.path.abspath(destination)) in self.force

    def _put(
        self, path: Path, fingerprint: Callable[[], str | None], write: Callable[[Path], None], about: Path
    ) -> None:
        destination, key = self.folder / path, path.as_posix()
        try:
            self._make_folder(key.rpartition("/")[0])
            wanted, present = fingerprint(), record.of_path(destination)
            if present != wanted:
                if present is not None and present != self.record.written.get(key) and not self._is_forced(destination):
                    # An edit, or a formatter's work, is in nobody's way until there is a new version of the file.
                    if wanted != self.record.written.get(key):
                        self.plan.fail(about, Code.T004, _KEPT.format(destination, destination))
                    return
                write(destination)
            self.record.written[key] = wanted or ""
        except OSError as error:
            self.plan.fail(about, Code.T003, f"cannot write {destination}: {files.cause_of(error)}")


def write_shim_folders(plan: Plan, outer: Writer) -> bool:
    """Write or refresh each copy. Files of an earlier run are never removed. Returns whether all could be written."""
    for folder in plan.shim_folders:
        try:
            outer.make_folder(folder.parent)
            if not os.path.lexists(outer.folder / folder):
                files.write_folder(outer.folder / folder, record.with_record(plan.shim_files, RECORD))
                continue
            outer.make_folder(folder)
        except OSError as error:
            plan.fail(folder, Code.T003, f"cannot write {outer.folder / folder}: {files.cause_of(error)}")
            continue
        writer = Writer(plan, outer.folder / folder, force=outer.force)
        for path, data in plan.shim_files.items():
            writer.data(path, data, reported_as=folder / path)
        writer.finish(folder)
    return not any(_has_io_error(result) for path, result in plan.results.items() if SHIMS in path.parts)


def write_folder(plan: Plan, output: Path, force: Force, is_whole_project: bool = False) -> None:
    tree, writer = plan.tree, _start(plan, output, RECORD, force)
    if is_whole_project:
        writer.record.source, writer.record.is_plain = _way(output, tree.root), plan.is_plain
    writer.finish()  # from now on this folder is known as an output, even if the run is killed
    try:
        for path in tree.files:
            # Shims in the input are copied once, with their record and their edits, and refreshed from then on.
            if path not in plan.helpers and not (_is_refreshed_shim(plan, path) and (output / path).exists()):
                _write_file(writer, path, path)
        for path in tree.links:
            _write_link(writer, path)
        for path in tree.linked:
            writer.link(path, _way((output / path).parent, tree.root / path))
        for path in tree.folders[1:]:
            _write_folder_mode(writer, path)
        _write_shims(writer)
    finally:
        writer.finish()


def write_file(plan: Plan, output: Path, force: Force) -> None:
    """Write the one file of the plan as `output`, with the shims beside it."""
    writer = _start(plan, output.parent, f".{output.name}{RECORD}", force)
    _write_file(writer, Path(output.name), plan.tree.files[0])
    _write_shims(writer)
    writer.finish()


def _way(start: Path, goal: Path) -> str:
    """Relative, so that both can move together. Windows has no such way between two drives."""
    end = os.path.join(os.path.realpath(goal.parent), goal.name)
    try:
        return Path(os.path.relpath(end, os.path.realpath(start))).as_posix()
    except ValueError:
        return end


def other_project(output: Path, tree: Tree) -> str | None:
    """Words for the project whose conversion a folder holds, unless that is this one, even if it has moved."""
    earlier = Record(output / RECORD)
    if earlier.source and (source := Path(os.path.realpath(output / earlier.source))).is_dir():
        return None if source == tree.root else str(source)
    modules = [path for path in map(Path, earlier.written) if path.suffix == ".py" and SHIMS not in path.as_posix()]
    return "another project" if len(modules) > 1 and set(tree.files).isdisjoint(modules) else None


def _start(plan: Plan, folder: Path, record_name: str, force: Force) -> Writer:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{folder}: cannot create the output folder: {files.cause_of(error)}") from None
    return Writer(plan, folder, record_name, force)


def _is_refreshed_shim(plan: Plan, path: Path) -> bool:
    return SHIMS in path.parts and any(path.is_relative_to(folder) for folder in plan.shim_folders)


def _has_io_error(result: FileResult) -> bool:
    return any(diagnostic.code == Code.T003.name for diagnostic in result.diagnostics)


def _write_file(writer: Writer, destination: Path, path: Path) -> None:
    source, result = writer.plan.tree.root / path, writer.plan.results.get(path)
    if result and result._change:
        writer.data(destination, result._change.new, source, reported_as=path)
    elif not (result and _has_io_error(result)):
        writer.copy(destination, source, reported_as=path)


def _write_link(writer: Writer, path: Path) -> None:
    tree = writer.plan.tree
    try:
        target = os.readlink(tree.root / path)
    except OSError as error:
        writer.plan.fail(path, Code.T003, f"cannot read: {files.cause_of(error)}")
        return
    if os.path.isabs(target) and (inside := tree.link_target(path)):  # it would lead back to the unconverted code
        target = os.path.relpath(tree.root / inside, (tree.root / path).parent)
    elif not os.path.isabs(target) and os.path.normpath(path.parent / target).split(os.sep)[0] == os.pardir:
        reached = tree.root / os.path.normpath(path.parent / target)  # it leaves the project, and may come back
        inside = tree.link_target(path)
        target = _way((writer.folder / path).parent, writer.folder / inside if inside else reached)
    writer.link(path, target)


def _write_folder_mode(writer: Writer, path: Path) -> None:
    try:
        writer.make_folder(path)
        mode = stat.S_IMODE((writer.plan.tree.root / path).stat().st_mode)
        (writer.folder / path).chmod(mode | stat.S_IRWXU)  # the next run must be able to write there
    except OSError as error:
        writer.plan.fail(path, Code.T003, f"cannot write {writer.folder / path}: {files.cause_of(error)}")


def _write_shims(writer: Writer) -> None:
    write_shim_folders(writer.plan, writer)
    for path, data in writer.plan.helpers.items():
        writer.data(path, data)
