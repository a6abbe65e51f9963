"""Which of Paddle's collective libraries carries a group's tensors."""

from __future__ import annotations

import functools
import warnings

import paddle

from .. import _private as private
from .._core.devices import accelerator_kind, gpu_count, place_of
from ._network import LOOPBACK, free_port

GLOO = "gloo"
# In a program, each of these means the library of the accelerator that Paddle has.
ACCELERATOR_BACKENDS = frozenset({"nccl", "xccl", "hccl", "ccl", "bkcl", "cncl", "mccl", "eccl"})
_BUILT_IN = {"gpu": "nccl", "xpu": "bkcl"}
# The operations that a library does not have in Paddle. Gloo's messages have no tags, and block.
_LACKING = {GLOO: {"reduce_scatter", "all_to_all", "messages"}, "bkcl": {"gather"}, "xccl": {"batches"}}


def has_operation(library: str, operation: str) -> bool:
    return operation not in _LACKING.get(library, ())


def backend_names(backend: str | None) -> set[str]:
    return {part.rpartition(":")[2] for part in (backend or "gloo,nccl").lower().split(",")}


def library_for(backend: str | None, card: int | None) -> str:
    """One library carries all tensors of a group, also where torch takes one for each device.

    `card` is this process's own, or None if it has no peers.
    """
    names, kind = backend_names(backend), accelerator_kind()
    if kind and names & ACCELERATOR_BACKENDS:
        if card is None or _has_library(kind, card):
            return _BUILT_IN.get(kind, "xccl")
        names = {GLOO}
    if GLOO not in names or not private.has_process_group("Gloo"):
        raise RuntimeError(
            f"the backend {backend!r} is not available: Paddle has 'gloo', and 'nccl' where there is an accelerator"
        )
    return GLOO


@functools.cache
def _has_library(kind: str, card: int) -> bool:
    """A plug-in tells only when it is asked for an exchange, and a group of one leaves no peer waiting."""
    if kind in _BUILT_IN:
        is_there = private.has_process_group(_BUILT_IN[kind].upper())
    else:
        store = private.TCPStore(LOOPBACK, free_port(), True, 1, 60)
        is_there = private.plugin_has_collectives(store, kind, paddle.zeros([1], "float32", device=place_of(card)))
    if not is_there:
        warnings.warn(f"Paddle has no collective library for {kind!r}: gloo goes through the host.", stacklevel=1)
    return is_there


def card_variables(card: int) -> dict[str, str]:
    """How Paddle learns which card is a process's own, and with which library it connects by default."""
    if (kind := accelerator_kind()) is None:
        return {"PADDLE_DISTRI_BACKEND": GLOO}
    plugin = {} if kind in _BUILT_IN else {"PADDLE_XCCL_BACKEND": kind}
    # The first counts. A process that starts with this variable can use no card that it leaves out.
    cards = ",".join(map(str, dict.fromkeys([card, *range(gpu_count())])))
    return {f"FLAGS_selected_{kind}s": cards, "PADDLE_DISTRI_BACKEND": _BUILT_IN.get(kind, "xccl"), **plugin}
