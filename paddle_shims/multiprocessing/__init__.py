"""`torch.multiprocessing`: the standard module, with `spawn` and with tensors that processes share."""

from __future__ import annotations

from multiprocessing import *

from .._core.lazy import lazy_namespace as _lazy_namespace
from .._core.shared_memory import share_process_arguments as _share_process_arguments
from ._spawning import *

_STRATEGIES = ("file_descriptor", "file_system")
_strategy = _STRATEGIES[0]


def get_all_sharing_strategies() -> set[str]:
    return set(_STRATEGIES)


def get_sharing_strategy() -> str:
    return _strategy


def set_sharing_strategy(new_strategy: str) -> None:
    """Scripts choose `file_system` because torch's loader runs out of descriptors. This loader holds none."""
    global _strategy
    if new_strategy not in _STRATEGIES:
        raise ValueError(f"the sharing strategy must be one of {_STRATEGIES}, not {new_strategy!r}")
    _strategy = new_strategy


_share_process_arguments()
__getattr__ = _lazy_namespace(__name__)
