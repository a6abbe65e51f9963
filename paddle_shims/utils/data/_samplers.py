"""Orders in which to read a dataset. Paddle's own samplers draw from numpy, so they do not follow the seed."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, Generic, TypeVar

import numpy as np
import paddle
from paddle import Tensor

from ..._core.random import Generator, has_stream
from ..._core.twister import Twister
from ..._ops import sampling

__all__ = [
    "BatchSampler",
    "DistributedSampler",
    "RandomSampler",
    "Sampler",
    "SequentialSampler",
    "SubsetRandomSampler",
    "WeightedRandomSampler",
]

T_co = TypeVar("T_co", covariant=True)
_DRAWN_AT_ONCE = 32  # as on torch, since others may draw from the generator in between


def permutation(count: int, generator: Any) -> list[int]:
    return list(sampling.randperm(count, generator=generator, device=_device_of(generator)).tolist()) if count else []


def _device_of(generator: Any) -> Any:
    return getattr(generator, "device", "cpu")


def new_seed(generator: Any) -> int:
    """For a stream of its own: that of an epoch's order, or of a loader's workers."""
    if has_stream(generator):
        return int(sampling.random_(paddle.empty([], "int64", device="cpu"), generator=generator).item())
    return int(sampling.randint(2**31 - 1, [1], generator=generator, device=_device_of(generator)).item())


class Sampler(Generic[T_co]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Subclasses that were written for earlier releases of torch pass their data source, which was never used."""

    def __iter__(self) -> Iterator[T_co]:
        raise NotImplementedError(f"{type(self).__name__} defines no __iter__")


class SequentialSampler(Sampler[int]):
    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.data_source)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    def __init__(
        self, data_source: Sized, replacement: bool = False, num_samples: int | None = None, generator: Any = None
    ) -> None:
        self.data_source, self.replacement = data_source, replacement
        self._num_samples, self.generator = num_samples, generator
        if not isinstance(replacement, bool):
            raise TypeError(f"replacement must be a bool, but is {replacement!r}")
        _require_positive("num_samples", self.num_samples)

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        size, wanted = len(self.data_source), self.num_samples
        generator = self.generator
        if generator is None and has_stream(None):
            generator = Generator().manual_seed(new_seed(None))
        step = _DRAWN_AT_ONCE if self.replacement else size
        # As on torch, an order that has run out is followed by one more draw, even if none of it is wanted.
        for done in range(0, wanted + has_stream(generator), step):
            count = min(step, wanted - done)
            if self.replacement:
                yield from sampling.randint(size, [count], generator=generator, device=_device_of(generator)).tolist()
            else:
                yield from permutation(size, generator)[:count]

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    def __init__(self, indices: Sequence[int], generator: Any = None) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        for position in permutation(len(self.indices), self.generator):
            yield self.indices[position]

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    def __init__(self, weights: Any, num_samples: int, replacement: bool = True, generator: Any = None) -> None:
        _require_positive("num_samples", num_samples)
        if not isinstance(replacement, bool):
            raise ValueError(f"replacement must be a bool, but is {replacement!r}")
        given = weights if isinstance(weights, Tensor) else paddle.to_tensor(np.asarray(weights, "float64"))
        if given.ndim != 1:
            raise ValueError(f"weights must have one dimension, but have the shape {list(given.shape)}")
        self.weights, self.num_samples = given.astype("float64"), num_samples
        self.replacement, self.generator = replacement, generator

    def __iter__(self) -> Iterator[int]:
        drawn = sampling.multinomial(self.weights, self.num_samples, self.replacement, generator=self.generator)
        yield from drawn.tolist()

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[int]]):
    def __init__(self, sampler: Iterable[int], batch_size: int, drop_last: bool) -> None:
        _require_positive("batch_size", batch_size)
        if not isinstance(drop_last, bool):
            raise ValueError(f"drop_last must be a bool, but is {drop_last!r}")
        self.sampler: Any = sampler
        self.batch_size, self.drop_last = batch_size, drop_last

    def __iter__(self) -> Iterator[list[int]]:
        indices = iter(self.sampler)
        while batch := list(itertools.islice(indices, self.batch_size)):
            if len(batch) == self.batch_size or not self.drop_last:
                yield batch

    def __len__(self) -> int:
        return share_of(len(self.sampler), self.batch_size, self.drop_last)


class DistributedSampler(Sampler[T_co]):
    """Each process reads every `num_replicas`-th sample of one order, which is the order that torch takes."""

    def __init__(
        self,
        dataset: Sized,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        if num_replicas is None or rank is None:
            from ...distributed._groups import get_rank, get_world_size

            num_replicas = get_world_size() if num_replicas is None else num_replicas
            rank = get_rank() if rank is None else rank
        if not 0 <= rank < num_replicas:
            raise ValueError(f"rank must be between 0 and {num_replicas - 1}, but is {rank}")
        self.dataset, self.num_replicas, self.rank = dataset, num_replicas, rank
        self.shuffle, self.seed, self.drop_last, self.epoch = shuffle, seed, drop_last, 0
        self.num_samples = share_of(len(dataset), num_replicas, drop_last)
        self.total_size = self.num_samples * num_replicas

    def __iter__(self) -> Iterator[Any]:
        size = len(self.dataset)
        order = Twister(self.seed + self.epoch).permutation(size).tolist() if self.shuffle else range(size)
        return iter(list(itertools.islice(itertools.cycle(order), self.rank, self.total_size, self.num_replicas)))

    def __len__(self) -> int:
        return self.num_samples

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch


def share_of(total: int, size: int, drop_last: bool) -> int:
    """How many groups of this size the total makes."""
    return total // size if drop_last else -(-total // size)


def _require_positive(name: str, value: object) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value <= 0:
        raise ValueError(f"{name} should be a positive integer value, but is {value!r}")
