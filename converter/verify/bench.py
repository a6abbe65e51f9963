"""The two processes, and the shims, that tests with the same rules share."""

from __future__ import annotations

import atexit
import tempfile
from functools import cache
from pathlib import Path

from ..project.placement import OPTIONAL_PACKAGES, write_shims
from ..report.results import ShimNeeds
from ..rules.model import TENSOR
from ..rules.ruleset import load_rules
from .runner import Runner


class Bench:
    def __init__(self, rule_files: tuple[Path, ...], search_path: tuple[Path, ...]) -> None:
        self.rules = load_rules(rule_files)
        self._folder = tempfile.TemporaryDirectory(prefix="torch2paddle-")
        everything = ShimNeeds(OPTIONAL_PACKAGES, frozenset({*self.rules.namespaces, TENSOR}))
        write_shims(Path(self._folder.name), self.rules, everything)
        self.torch = Runner("torch", search_path)
        self.paddle = Runner("paddle", (Path(self._folder.name), *search_path))
        self.unpatched = Runner("paddle", search_path)  # starts with its first program
        atexit.register(self.close)

    def start(self) -> None:
        self.torch.start()
        self.paddle.start()

    def stop(self) -> None:
        self.torch.stop()
        self.paddle.stop()
        self.unpatched.stop()

    def close(self) -> None:
        self.torch.close()
        self.paddle.close()
        self.unpatched.close()
        self._folder.cleanup()


@cache
def shared_bench(rule_files: tuple[Path, ...], search_path: tuple[Path, ...], rule_texts: tuple[bytes, ...]) -> Bench:
    """`rule_texts` only keeps an edited rule file from being taken for its earlier self."""
    return Bench(rule_files, search_path)
