"""Convert a string, a project into another folder, or files where they stand."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import UsageError
from ..report.results import Conversion, ProjectResult
from ..rules.ruleset import load_rules
from .in_place import report_changes, write_in_place
from .output import other_project, write_file, write_folder
from .planning import Planner, Progress
from .python import convert_text
from .settings import PathLike, as_items, find_settings
from .tree import RECORD, Tree, find_root, scan

__all__ = ["DEFAULT_OUTPUT", "convert_in_place", "convert_project", "convert_source", "convert_text"]

DEFAULT_OUTPUT = "paddle_project"


def convert_source(
    code: str, *, path: str = "<string>", rules: Iterable[PathLike] = (), plain: bool = False
) -> Conversion:
    """Convert the text of one module. `rules` are JSON rule files that extend the built-in ones.

    The result imports `paddle_shims`, which `convert_project` writes; with `plain`, only where it has to.
    Raises SourceError if `code` is not Python.
    """
    return convert_text(code, load_rules(as_items(rules)), path, plain)


def convert_project(
    source: PathLike,
    output: PathLike = DEFAULT_OUTPUT,
    *,
    rules: Iterable[PathLike] = (),
    exclude: Iterable[str] = (),
    exclude_packages: Iterable[str] = (),
    force: bool = False,
    overwrite: Iterable[PathLike] = (),
    shims: str | None = None,
    plain: bool | None = None,
    link: Iterable[PathLike] = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> ProjectResult:
    """Convert a file or a folder into the folder `output`, copying everything else. A file can also go to a file.

    `source` is never changed. A file that cannot be converted is copied and reported. Raises UsageError.
    """
    given, destination = Path(source), Path(output)
    real, real_output = _existing(given), Path(os.path.realpath(destination))
    is_file = not real.is_dir()
    to_file = is_file and not real_output.is_dir() and (destination.suffix in (given.suffix or ".py", ".py"))
    if to_file:
        _refuse_overwriting(real == real_output, destination)
    else:
        _check_output_folder(real, real_output, destination, force)
    root = Path(os.path.realpath(given.parent)) if is_file else real
    settings = find_settings(root).extended(rules, exclude, exclude_packages, shims, plain)
    if is_file:
        tree = Tree(root, given.parent, [Path(given.name)], [Path()])
    else:
        tree = scan(real, given, real_output, {*settings.link, *(_folder_in(real, name) for name in as_items(link))})
        if not force and (other := other_project(real_output, tree)):
            raise UsageError(
                f"{destination}: this holds the conversion of {other}; name another folder, or pass --force"
            )
    plan = Planner(tree, [Path()], settings, "python" if is_file else None).run(jobs, progress)
    forced = force or _forced_files(overwrite, destination.parent if to_file else destination)
    write_file(plan, destination, forced) if to_file else write_folder(plan, destination, forced, not is_file)
    return plan.outcome(destination)


def convert_in_place(
    paths: Iterable[PathLike],
    *,
    write: bool = True,
    rules: Iterable[PathLike] = (),
    exclude: Iterable[str] = (),
    exclude_packages: Iterable[str] = (),
    force: bool = False,
    overwrite: Iterable[PathLike] = (),
    shims: str | None = None,
    plain: bool | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> ProjectResult:
    """Convert files and folders where they stand, resolving names through the project around them.

    With `write=False` nothing is written, and each file that would change is reported. Raises UsageError.
    """
    named = [_existing(Path(path), follow=False) for path in as_items(paths)]
    if not named:
        raise UsageError("name a file or a folder")
    root = find_root(named)
    tree = scan(root, Path(os.path.relpath(root)) if _is_near(root) else root)
    selection = [_selected(tree, path.relative_to(root)) for path in named]
    settings = find_settings(root).extended(rules, exclude, exclude_packages, shims, plain)
    plan = Planner(tree, selection, settings).run(jobs, progress)
    missing = [path for path in (*plan.shim_folders, *plan.helpers) if not (root / path).exists()]
    if write:
        write_in_place(plan, force or _forced_files(overwrite, root))
    else:
        report_changes(plan)
    return plan.outcome(tree.shown_root, [path for path in missing if (root / path).exists()])


def _existing(path: Path, follow: bool = True) -> Path:
    """The absolute path without links; unless `follow`, a link to a file stays the link."""
    try:
        path.stat()
    except OSError as error:
        cause = "no such file or folder" if isinstance(error, FileNotFoundError) else error.strerror
        raise UsageError(f"{path}: {cause}") from None
    if not (path.is_dir() or path.is_file()):
        raise UsageError(f"{path}: not a file or a folder")
    return path.resolve() if follow or path.is_dir() else path.parent.resolve() / path.name


def _folder_in(root: Path, name: PathLike) -> Path:
    folder = Path(os.path.normpath(root / name))
    if not folder.is_dir() or root not in folder.parents:
        raise UsageError(f"{name}: cannot be linked, since it is not a folder within {root}")
    return folder


def _forced_files(names: Iterable[PathLike], output: Path) -> frozenset[Path]:
    """Each is named from the working folder, or from the output."""
    whole, found = Path(os.path.abspath(output)), set()
    for name in as_items(names):
        candidates = (Path(os.path.abspath(name)), Path(os.path.abspath(whole / name)))
        if not (path := next((path for path in candidates if whole in path.parents and path.is_file()), None)):
            raise UsageError(f"{name}: cannot be overwritten, since it is not a file within {output}")
        found.add(path)
    return frozenset(found)


def _is_near(root: Path) -> bool:
    return root.is_relative_to(Path.cwd()) or (Path.cwd().is_relative_to(root) and root != root.parent)


def _selected(tree: Tree, path: Path) -> Path:
    return (tree.link_target(path) or path) if (tree.root / path).is_symlink() else path


def _refuse_overwriting(would_overwrite: bool, output: Path) -> None:
    if would_overwrite:
        raise UsageError(f"{output}: the output would overwrite the input; name another, or use --in-place")


def _check_output_folder(source: Path, output: Path, shown: Path, force: bool) -> None:
    if output.exists() and not output.is_dir():
        raise UsageError(f"{shown}: the output must be a folder")
    _refuse_overwriting(output == (source if source.is_dir() else source.parent), shown)
    if not source.is_dir():
        return
    if source.is_relative_to(output):
        _refuse_overwriting(os.path.lexists(source / source.relative_to(output)), shown)
    elif output.is_relative_to(source) and _holds_users_files(output) and not force:
        raise UsageError(f"{shown}: this folder is part of the input; name another, or pass --force")


def _holds_users_files(folder: Path) -> bool:
    return folder.is_dir() and not (folder / RECORD).exists() and any(folder.iterdir())
