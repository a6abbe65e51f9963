"""The moments at which a program first needs a further group of patches.

The code that notices such a moment lies below the patches, so it only announces it.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from enum import Enum


class Stage(Enum):
    IMPORT = "The shims are imported."
    ACCELERATOR = "The shims are imported, and Paddle has an accelerator."
    STATIC_GRAPH = "A static graph is built."
    BYTECODE = "`to_static` translates bytecode."
    SPARSE = "The first sparse tensor is made."
    AUTOCAST = "Autocast is entered, or the shims are imported beside an accelerator."
    SECOND_DERIVATIVES = "Second derivatives are turned on."
    DEFAULT_DTYPE = "The default dtype is changed."
    META = "The meta device is first used."
    FLOPS = "A `FlopCounterMode` is entered."

    __hash__ = object.__hash__  # that of an enumeration runs in Python


listeners: list[Callable[[Stage], None]] = []
begun: set[Stage] = set()
_finished: set[Stage] = set()
_lock = threading.RLock()


def reach(stage: Stage) -> None:
    """Returns once the patches of a stage are in place, whichever thread makes them."""
    if stage in _finished:
        return
    with _lock:
        if stage not in begun:
            begun.add(stage)
            for listener in listeners:
                listener(stage)
            _finished.add(stage)
