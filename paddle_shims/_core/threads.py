"""State of a context manager that several threads can be inside at once, as when it decorates a function."""

from __future__ import annotations

import threading
from typing import Any


class Stack(threading.local):
    def __init__(self) -> None:
        self.items: list[Any] = []

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Stack, ()  # a copy of the manager has not been entered
