"""The probe's end of the connection. The program stands still at each event until it is told to go on."""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any, NoReturn

PROTOCOL = 4  # the two ends can be different releases of Python


class Link:
    """It is closed until it gets a connection."""

    def __init__(self) -> None:
        self.is_open = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._leave)

    @classmethod
    def of_standard_streams(cls) -> Link:
        """Takes over standard input and output. The program's own output joins its errors."""
        link = cls()
        link.open(os.dup(0), os.dup(1))
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        return link

    def open(self, requests: int, answers: int) -> None:
        self._requests, self._answers = os.fdopen(requests, "rb"), os.fdopen(answers, "wb")
        self.is_open = True

    def _leave(self) -> None:
        """A forked child must not keep the pipes open, or its parent's death would go unnoticed."""
        if self.is_open:
            self.is_open = False
            with open(os.devnull, "r+b") as nothing:
                os.dup2(nothing.fileno(), self._requests.fileno())
                os.dup2(nothing.fileno(), self._answers.fileno())

    def send(self, message: object) -> None:
        pickle.dump(message, self._answers, PROTOCOL)
        self._answers.flush()

    def pause(self, event: dict[str, Any], serve: Callable[..., object]) -> None:
        """Announce an event, and serve requests about it. Some have no answer."""
        try:
            self.send(event)
            while (request := pickle.load(self._requests)) is not None:
                if (answer := serve(*request)) is not None:
                    self.send(answer)
        except (EOFError, BrokenPipeError):
            os._exit(1)  # nobody listens any more

    def stop_with(self, event: dict[str, Any]) -> NoReturn:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        if self.is_open:
            self.send(event)
        os._exit(1)
