"""Ways to write 32 rows, or a part of them, in a table of any height."""

from collections.abc import Callable

import torch
from inputs import Loop, distinct, floats
from torch import Tensor

REPEATS = 10


def writing(write: Callable[[Tensor, Tensor, Tensor], object]) -> Callable[[int], Loop]:
    def prepare(height: int) -> Loop:
        table, index, rows = (
            torch.ones(height, 128),
            torch.tensor(distinct(0, 1000, 32)),
            torch.tensor(floats(1, 32, 128)),
        )

        def run() -> dict:
            for _ in range(REPEATS):
                write(table, index, rows)
            return {"table": table[:1000]}

        return run

    return prepare


@writing
def subscript(table: Tensor, index: Tensor, rows: Tensor) -> None:
    table[index] = rows


@writing
def subscript_of_columns(table: Tensor, index: Tensor, rows: Tensor) -> None:
    table[index, :64] += rows[:, :64]


@writing
def slice_add(table: Tensor, index: Tensor, rows: Tensor) -> None:
    table[8:40].add_(rows)


index_put = writing(lambda table, index, rows: table.index_put_((index,), rows))
index_put_accumulate = writing(lambda table, index, rows: table.index_put_((index,), rows, accumulate=True))
index_fill = writing(lambda table, index, rows: table.index_fill_(0, index, 2.0))
index_copy = writing(lambda table, index, rows: table.index_copy_(0, index, rows))
index_add = writing(lambda table, index, rows: table.index_add_(0, index, rows))
scatter = writing(lambda table, index, rows: table.scatter_(0, index[:, None].expand(32, 128), rows))
scatter_add = writing(lambda table, index, rows: table.scatter_add_(0, index[:, None].expand(32, 128), rows))
scatter_reduce = writing(
    lambda table, index, rows: table.scatter_reduce_(0, index[:, None].expand(32, 128), rows * 2, "amax")
)
put = writing(lambda table, index, rows: table.put_(index, rows[:, 0]))
