"""Whether this thread is exporting a model."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _State(threading.local):
    format: str | None = None


state = _State()


@contextmanager
def exporting(format: str) -> Iterator[None]:
    before, state.format = state.format, format
    try:
        yield
    finally:
        state.format = before
