"""Writing a plan over the project itself, or only telling what would change."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from ..analysis.source import LINE_END
from ..report.codes import Code
from . import files
from .output import Force, Writer, write_shim_folders
from .placement import SIGNATURE
from .planning import Plan


def write_in_place(plan: Plan, force: Force) -> None:
    """The shims come first, and sources are swapped only once all are on the disk: a failure leaves what still runs."""
    root = plan.tree.root
    changes = {path: result._change for path, result in plan.results.items() if result._change}
    if not (write_shim_folders(plan, Writer(plan, root, force=force)) and _write_helpers(plan, force is True)):
        for path in changes:
            plan.fail(path, Code.T003, "left unchanged, since the shims that it needs cannot be written")
        return
    staged: dict[Path, Path] = {}
    try:
        for path, change in changes.items():
            try:
                if (root / path).read_bytes() != change.old:
                    raise OSError("it was changed during the conversion")
                staged[path] = files.stage(root / path, change.new)
            except OSError as error:
                plan.fail(path, Code.T003, f"cannot write: {files.cause_of(error)}; left unchanged")
        for path, temporary in staged.items():
            try:
                os.replace(temporary, root / path)
            except OSError as error:
                plan.fail(path, Code.T003, f"cannot write: {files.cause_of(error)}; left unchanged")
    finally:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()


def _write_helpers(plan: Plan, force: bool) -> bool:
    """Returns False if a package could not get its loader, without which it cannot be imported."""
    for path, data in plan.helpers.items():
        destination = plan.tree.root / path
        try:
            present = destination.read_bytes() if destination.exists() else None
            if present is None or (force and present != data):
                files.write(destination, data)
            elif SIGNATURE.encode() not in present:
                plan.fail(
                    path, Code.T004, "torch2paddle needs this name, and keeps your file. Pass --force to replace it."
                )
        except OSError as error:
            plan.fail(path, Code.T003, f"cannot write: {files.cause_of(error)}")
            if path.name.startswith("_"):
                return False
    return True


def report_changes(plan: Plan) -> None:
    """Give each file that would change a diagnostic, at its first such line."""
    for path, result in list(plan.results.items()):
        if change := result._change:
            old, new = (data.decode(change.encoding, "replace") for data in (change.old, change.new))
            line = len(LINE_END.findall(os.path.commonprefix([old, new]))) + 1
            plan.report(path, Code.T006, "This file is not converted yet. Run `torch2paddle --in-place` on it.", line)
