"""Keeps the program from writing into the user's trees.

It runs in a copy, in which large files are links to the originals. A link becomes a file before it is written.
"""

from __future__ import annotations

import os
import shutil
import sys
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_CREAT | os.O_APPEND
# The audit events that change an entry of a folder: the positions of each path, and of the folder that it starts from.
_CHANGES = {
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
}
_workspace = ""
_protected: tuple[str, ...] = ()


def install(workspace: str, protected: list[str]) -> None:
    global _workspace, _protected
    _workspace, _protected = os.path.join(workspace, ""), tuple(os.path.join(tree, "") for tree in protected)
    sys.addaudithook(_audit)


def before_writing(file: Any, keep_content: bool = False) -> None:
    """Code that opens files outside Python must call this itself."""
    if not isinstance(file, str | bytes | os.PathLike):
        return
    original = os.path.realpath(os.fsdecode(file))
    if not _is_protected(original):
        return
    entry = _entry(file)
    if not entry.startswith(_workspace):
        raise _refusal(original)
    os.unlink(entry)
    if keep_content and os.path.exists(original):
        shutil.copy2(original, entry)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and arguments[2] & _WRITING:
        before_writing(arguments[0], keep_content=not arguments[2] & os.O_TRUNC)
    elif event == "os.truncate":
        before_writing(arguments[0], keep_content=True)
    elif event == "shutil.rmtree":
        _check_change(arguments[0])
    for path, folder in _CHANGES.get(event, ()):
        is_idle = event == "os.mkdir" and os.path.isdir(arguments[path])
        if arguments[folder] in (None, -1) and not is_idle:
            _check_change(arguments[path])


def _check_change(file: Any) -> None:
    if _is_protected(os.path.join(entry := _entry(file), "")):
        raise _refusal(entry)


def _entry(file: Any) -> str:
    """The path with all links resolved but the last."""
    folder, name = os.path.split(os.fsdecode(file))
    return os.path.join(os.path.realpath(folder), name)


def _is_protected(path: str) -> bool:
    return path.startswith(_protected) and not path.startswith(_workspace) and "site-packages" not in path


def _refusal(path: str) -> PermissionError:
    return PermissionError(
        f"torch2paddle verify leaves both trees as they were, so {path} cannot be changed; use a relative path"
    )
