"""Runs in the Paddle process: a converted program in which one name is Paddle's own, with no patch behind it.

The rest of the program still needs the shims, so the patches are taken away only while that name is at work.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

_ABSENT = object()
_FILE = "<program>"


def _assign(owner: Any, name: str, value: Any) -> None:
    delattr(owner, name) if value is _ABSENT else setattr(owner, name, value)


@contextlib.contextmanager
def _assigned(values: dict[tuple[Any, str], Any]) -> Iterator[None]:
    present = {(owner, name): vars(owner).get(name, _ABSENT) for owner, name in values}
    changed = [place for place, value in values.items() if present[place] is not value]
    try:
        for place in changed:
            _assign(*place, values[place])
        yield
    finally:
        for place in changed:
            _assign(*place, present[place])


def _without_patches() -> contextlib.AbstractContextManager[None]:
    patches = sys.modules["paddle_shims._patches.registry"].PATCHES
    return _assigned({(patch.owner, patch.name): next(iter(patch.before), _ABSENT) for patch in reversed(patches)})


def _find(target: str) -> tuple[Any, str, Any] | None:
    *path, name = (f"paddle.Tensor{target}" if target.startswith(".") else target).split(".")
    with _without_patches():
        owner = functools.reduce(lambda outer, part: getattr(outer, part, None), path[1:], sys.modules.get(path[0]))
        found = getattr(owner, name, None)  # `paddle.compat` answers None for what it lacks
        return None if found is None else (owner, name, found)


def has(target: str) -> bool:
    return _find(target) is not None


def run(code: str, target: str, variables: dict[str, Any], is_called: bool = True) -> str:
    """Gives "absent" if Paddle has no such name, "unused" if the program never came to it, "raised" or "ran".

    A constant or a property is not called, even where Paddle has a function of its name.
    """
    if (found := _find(target)) is None:
        return "absent"
    owner, name, own = found
    uses: list[str] = []

    def plain(function: Callable[..., Any], other: Callable[..., Any] | None = None) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            if other and sys._getframe(1).f_code.co_filename != _FILE:  # the shims go on using the patched one
                return other(*args, **kwargs)
            uses.append(name)
            with _without_patches():
                return function(*args, **kwargs)

        return call

    stand_ins: dict[tuple[Any, str], Any] = {}
    if isinstance(own, type):
        methods = [method for method in ("__init__", "forward") if hasattr(getattr(own, method, None), "__code__")]
        stand_ins = {(own, method): plain(getattr(own, method)) for method in methods}
    elif callable(own) and is_called:
        stand_ins = {(owner, name): plain(own, getattr(owner, name))}
    try:
        with _assigned(stand_ins):
            exec(compile(code, _FILE, "exec"), variables)
    except Exception:
        return "raised" if uses or not stand_ins or isinstance(own, type) else "unused"
    return "ran" if uses or not stand_ins or isinstance(own, type) else "unused"
