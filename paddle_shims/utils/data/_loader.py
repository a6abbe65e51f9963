"""`DataLoader`. Paddle's changes the containers of a batch, drops one without arrays, and hangs on an exception."""

from __future__ import annotations

import itertools
import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic

from ..._core.devices import accelerator_kind
from ._collate import default_collate, default_convert, pinned_batch
from ._datasets import IterableDataset, T_co
from ._fetching import Fetcher
from ._pool import Pool, Worker
from ._samplers import BatchSampler, RandomSampler, Sampler, SequentialSampler, new_seed, share_of
from ._worker import Exhausted, Failure, Task

__all__ = ["DataLoader", "_BaseDataLoaderIter", "_MultiProcessingDataLoaderIter", "_SingleProcessDataLoaderIter"]

_FIXED = ("batch_size", "batch_sampler", "sampler", "drop_last", "dataset", "persistent_workers")


class _Endless(Sampler[None]):
    """An iterable dataset has no indices, and decides itself when it ends."""

    def __iter__(self) -> Iterator[None]:
        return itertools.repeat(None)


class DataLoader(Generic[T_co]):
    __is_built = False

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[list[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], Any] | None = None,
        multiprocessing_context: Any = None,
        generator: Any = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        if min(num_workers, timeout, prefetch_factor or 0) < 0:
            raise ValueError("num_workers, timeout and prefetch_factor must not be negative")
        if not num_workers and (prefetch_factor is not None or persistent_workers or multiprocessing_context):
            raise ValueError("prefetch_factor, persistent_workers and multiprocessing_context need num_workers > 0")
        is_stream = isinstance(dataset, IterableDataset)
        if is_stream and (shuffle or sampler is not None or batch_sampler is not None):
            raise ValueError("an IterableDataset gives its own order, so it takes no shuffle, sampler or batch_sampler")
        if sampler is not None and shuffle:
            raise ValueError("sampler option is mutually exclusive with shuffle")
        if batch_sampler is not None and (batch_size != 1 or shuffle or sampler is not None or drop_last):
            raise ValueError("batch_sampler is mutually exclusive with batch_size, shuffle, sampler and drop_last")
        if batch_size is None and drop_last:
            raise ValueError("batch_size=None makes no batches, so there is no last one to drop")
        if is_stream:
            sampler = _Endless()
        elif sampler is None:
            sampler = RandomSampler(dataset, generator=generator) if shuffle else SequentialSampler(dataset)
        if batch_sampler is not None:
            batch_size = None
        elif batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)  # type: ignore[arg-type]
        self.dataset, self.sampler, self.batch_sampler = dataset, sampler, batch_sampler
        self.batch_size, self.drop_last, self.generator = batch_size, drop_last, generator
        self.collate_fn = collate_fn or (default_convert if batch_sampler is None else default_collate)
        self.num_workers, self.timeout, self.worker_init_fn = num_workers, timeout, worker_init_fn
        self.prefetch_factor = 2 if num_workers and prefetch_factor is None else prefetch_factor
        self.multiprocessing_context, self.persistent_workers = multiprocessing_context, persistent_workers
        self.pin_memory, self.pin_memory_device, self.in_order = pin_memory, pin_memory_device, in_order
        self._iterator: _BaseDataLoaderIter | None = None
        self.__is_built = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self.__is_built and name in _FIXED:
            raise ValueError(f"{name} cannot be set after the {type(self).__name__} is made")
        if name == "multiprocessing_context" and isinstance(value, str):
            value = multiprocessing.get_context(value)
        super().__setattr__(name, value)

    def __iter__(self) -> _BaseDataLoaderIter:
        if not (self.persistent_workers and self.num_workers):
            return self._get_iterator()
        if self._iterator is None:
            self._iterator = self._get_iterator()
        else:
            self._iterator._reset(self)
        return self._iterator

    def __len__(self) -> int:
        if isinstance(self.dataset, IterableDataset):
            dataset: Any = self.dataset
            return share_of(len(dataset), self.batch_size or 1, self.drop_last)
        return len(self._index_sampler)

    def _get_iterator(self) -> _BaseDataLoaderIter:
        return (_MultiProcessingDataLoaderIter if self.num_workers else _SingleProcessDataLoaderIter)(self)

    @property
    def _auto_collation(self) -> bool:
        return self.batch_sampler is not None

    @property
    def _index_sampler(self) -> Any:
        return self.batch_sampler if self._auto_collation else self.sampler


class _BaseDataLoaderIter:
    def __init__(self, loader: DataLoader[Any]) -> None:
        self._index_sampler = loader._index_sampler
        self._fetcher = Fetcher(loader.dataset, loader.collate_fn, loader._auto_collation, loader.drop_last)
        self._pins = loader.pin_memory and accelerator_kind() is not None
        self._sampler_iter = iter(self._index_sampler)  # a sampler that draws at once does so before the seed is drawn
        self._base_seed = new_seed(loader.generator)

    def _reset(self, loader: DataLoader[Any]) -> None:
        self._sampler_iter = iter(self._index_sampler)

    def _handed_over(self, batch: Any) -> Any:
        return pinned_batch(batch) if self._pins else batch

    def __iter__(self) -> _BaseDataLoaderIter:
        return self

    def __next__(self) -> Any:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._index_sampler)

    def next(self) -> Any:
        return next(self)


class _SingleProcessDataLoaderIter(_BaseDataLoaderIter):
    def __init__(self, loader: DataLoader[Any]) -> None:
        if loader.timeout:
            raise AssertionError("a timeout needs num_workers > 0")
        super().__init__(loader)
        self._fetcher.restart()

    def __next__(self) -> Any:
        return self._handed_over(self._fetcher.fetch(next(self._sampler_iter)))


class _MultiProcessingDataLoaderIter(_BaseDataLoaderIter):
    """Each worker has `prefetch_factor` tasks, and gets a new one whenever a batch is taken from it."""

    def __init__(self, loader: DataLoader[Any]) -> None:
        if not loader.prefetch_factor:
            raise AssertionError("prefetch_factor must be at least 1")
        super().__init__(loader)
        self._timeout, self._in_order, self._is_persistent = loader.timeout, loader.in_order, loader.persistent_workers
        self._pool, self._epoch = Pool(loader, self._fetcher, self._base_seed), 0
        self._reset(loader)

    def _reset(self, loader: DataLoader[Any]) -> None:
        super()._reset(loader)
        self._epoch += 1
        self._owing: deque[Worker] = deque()  # one entry for each task, in the order of the batches
        for worker in self._pool.workers * (loader.prefetch_factor or 1):
            self._assign(worker)

    def _assign(self, worker: Worker) -> None:
        for indices in itertools.islice(self._sampler_iter, 1):
            worker.ask(Task(self._epoch, indices))
            self._owing.append(worker)

    def __next__(self) -> Any:
        while self._owing:
            candidates = [self._owing[0]] if self._in_order else list(self._owing)
            worker, reply = self._pool.first_reply(candidates, self._epoch, self._timeout)
            self._owing.remove(worker)
            if not isinstance(reply, Exhausted):
                self._assign(worker)
                return reply.reraise() if isinstance(reply, Failure) else self._handed_over(reply)
        if not self._is_persistent:
            self._shutdown_workers()
        raise StopIteration

    def _shutdown_workers(self) -> None:
        self._owing.clear()
        self._pool.close()
