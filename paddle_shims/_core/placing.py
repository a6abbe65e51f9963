"""Where a tensor is made if the call names no place.

Paddle has one default for the process. In torch, what the program makes lies on the host, and what an operator makes
for its own use lies with its input. Hundreds of functions of Paddle and of the shims make such tensors, so the answer
is found in one spot: from the tensors and places that the calling functions hold, up to the first frame of the program.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from paddle import Tensor

from .. import _private as private
from . import meta
from .lazy import ROOT
from .threads import Stack

_LIBRARIES = ("paddle.", f"{ROOT}.")
_SEQUENCES = (list, tuple)
_defaults = Stack()  # of `with device:`
_meta_default: list[Callable[[], None]] = []  # ends the use of the meta device as the default of the process
_demanded = Stack()


@contextmanager
def creating_on(place: Any) -> Iterator[None]:
    """For a block that calls no code of the program."""
    _demanded.items.append(place)
    try:
        yield
    finally:
        _demanded.items.pop()


def enter(place: Any) -> None:
    """For `with device:`."""
    _defaults.items.append((place, meta.hold() if place is meta.PLACE else None))


def leave() -> None:
    if release := _defaults.items.pop()[1]:
        release()


def set_default_place(place: Any) -> None:
    release, _meta_default[:] = _meta_default[:], [meta.hold()] if place is meta.PLACE else []
    private.set_default_place(place)
    for earlier in release:
        earlier()


def default_place() -> Any:
    """Of the tensors that the program makes."""
    if _defaults.items:
        return _defaults.items[-1][0]
    return meta.PLACE if _meta_default else private.default_place()


def is_library(frame: FrameType) -> bool:
    return bool(frame.f_globals.get("__name__", "").startswith(_LIBRARIES))


def place_for_caller(skip: int = 0) -> Any:
    """`skip` frames are passed over: the tensors that a factory is given say nothing of its result."""
    place = _demanded.items[-1] if _demanded.items else _place_held(sys._getframe(skip).f_back)
    return private.specific_place(default_place() if place is None else place)


def is_meta_for_caller(skip: int = 0) -> bool:
    is_default = not _demanded.items and default_place() is meta.PLACE
    return is_default and _place_held(sys._getframe(skip).f_back) is None


def is_making_meta() -> bool:
    """Whether a factory is at work on a tensor for the meta device."""
    return bool(_demanded.items) and _demanded.items[-1] is meta.PLACE


def _place_held(frame: FrameType | None) -> Any:
    found = None
    while frame is not None and is_library(frame):
        for value in frame.f_locals.values():
            if type(value) in _SEQUENCES and value:
                value = value[0]
            place = value.place if issubclass(type(value), Tensor) else value
            if issubclass(type(place), private.Place) and place is not meta.PLACE:
                if private.card_of(place) is not None:
                    return place
                found = place
        frame = frame.f_back
    return found
