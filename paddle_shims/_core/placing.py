"""Where a tensor is made if the call names no place.

Paddle has one default for the process. In torch, what the program makes lies on the host, and what an operator makes
for its own use lies with its input. Hundreds of functions of Paddle and of the shims make such tensors, so the answer
is found in one spot: from the tensors and places that the calling functions hold, up to the first frame of the program.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .lazy import ROOT
from .threads import Stack

_LIBRARIES = ("paddle.", f"{ROOT}.")
_SEQUENCES = (list, tuple)
defaults = Stack()  # of `with device:`
_demanded = Stack()


@contextmanager
def creating_on(place: Any) -> Iterator[None]:
    """For a block that calls no code of the program."""
    _demanded.items.append(place)
    try:
        yield
    finally:
        _demanded.items.pop()


def default_place() -> Any:
    """Of the tensors that the program makes."""
    return defaults.items[-1] if defaults.items else private.default_place()


def place_for_caller(skip: int = 0) -> Any:
    """`skip` frames are passed over: the tensors that a factory is given say nothing of its result."""
    if _demanded.items:
        return private.specific_place(_demanded.items[-1])
    found, frame = None, sys._getframe(skip).f_back
    while frame is not None and frame.f_globals.get("__name__", "").startswith(_LIBRARIES):
        for value in frame.f_locals.values():
            if type(value) in _SEQUENCES and value:
                value = value[0]
            place = value.place if issubclass(type(value), Tensor) else value
            if issubclass(type(place), private.Place):
                if private.card_of(place) is not None:
                    return private.specific_place(place)
                found = paddle.CPUPlace()
        frame = frame.f_back
    return private.specific_place(default_place()) if found is None else found
