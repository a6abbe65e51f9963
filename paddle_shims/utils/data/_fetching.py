"""Reading one batch from a dataset, in the main process or in a worker."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ._collate import default_collate, stacks_tensors
from ._datasets import IterableDataset, rows_at, samples_at


@dataclass
class Fetcher:
    dataset: Any
    collate_fn: Callable[[Any], Any]
    is_batched: bool
    drop_last: bool
    stream: Iterator[Any] | None = None

    def restart(self) -> None:
        self.stream = iter(self.dataset) if isinstance(self.dataset, IterableDataset) else None

    def fetch(self, indices: Any) -> Any:
        """For an iterable dataset only the number of indices counts; its end raises `StopIteration`."""
        is_stacked = self.is_batched and self.collate_fn is default_collate and stacks_tensors()
        if is_stacked and (batch := rows_at(self.dataset, indices)) is not None:
            return batch
        if self.stream is None:
            return self.collate_fn(samples_at(self.dataset, indices) if self.is_batched else self.dataset[indices])
        if not self.is_batched:
            return self.collate_fn(next(self.stream))
        samples = list(itertools.islice(self.stream, len(indices)))
        if len(samples) < len(indices):
            self.stream = iter(())
            if self.drop_last or not samples:
                raise StopIteration
        return self.collate_fn(samples)
