"""The counters of floating-point operations that this thread has entered, and the layers that it is in."""

from __future__ import annotations

import threading
from collections import defaultdict

Counts = defaultdict[str, defaultdict[str, int]]  # by layer, then by operator


class _State(threading.local):
    def __init__(self) -> None:
        self.counters: list[Counts] = []
        self.layers = ["Global"]
        self.names: dict[int, str] = {}  # of layers, by identity
        self.is_in_product = False


state = _State()
