"""`torch.cuda.sparse`: the old classes of sparse tensors on a GPU."""

from typing import Any


def __getattr__(name: str) -> Any:
    if name.endswith("Tensor"):
        from ..sparse._construction import sparse_types

        globals().update(sparse_types("torch.cuda"))
    if name not in globals():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals()[name]
