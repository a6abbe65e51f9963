"""The default process group and its subgroups."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

import paddle

from .. import _private as private
from .._core.adapting import FunctionT, require_default
from .._core.devices import accelerator_kind, gpu_count, gpu_index, names_accelerator, select
from ._channel import Channel
from ._libraries import ACCELERATOR_BACKENDS, GLOO, backend_names, library_for
from ._rendezvous import Job, Meeting, default_pg_timeout, own_card

__all__ = [
    "Backend",
    "GroupMember",
    "ProcessGroup",
    "_get_default_group",
    "destroy_process_group",
    "get_backend",
    "get_default_backend_for_device",
    "get_global_rank",
    "get_group_rank",
    "get_node_local_rank",
    "get_process_group_ranks",
    "get_rank",
    "get_world_size",
    "group",
    "init_process_group",
    "is_available",
    "is_backend_available",
    "is_gloo_available",
    "is_initialized",
    "is_mpi_available",
    "is_nccl_available",
    "is_torchelastic_launched",
    "new_group",
    "new_subgroups",
    "new_subgroups_by_enumeration",
    "record",
]

_connection: Channel | None = None  # of all processes; it outlives `destroy_process_group`


class Backend(str):
    UNDEFINED, GLOO, NCCL, UCC, MPI, XCCL = "undefined", "gloo", "nccl", "ucc", "mpi", "xccl"

    def __new__(cls, name: str) -> Any:
        return name.lower()


class ProcessGroup:
    def __init__(self, channel: Channel, own_rank: int, asked_for: str | None) -> None:
        self.channel, self.ranks, self.asked_for = channel, channel.ranks, asked_for
        self.backend = asked_for.lower() if asked_for else GLOO if channel.backend == GLOO else Backend.NCCL
        self.serves_host = GLOO in backend_names(asked_for)  # torch then has tags, and messages from anyone
        self._rank = self.ranks.index(own_rank)
        self.messages: Counter[tuple[int, int, int]] = Counter()  # by sender, receiver and tag

    def rank(self) -> int:
        return self._rank

    def size(self) -> int:
        return len(self.ranks)

    def name(self) -> str:
        return self.channel.backend

    def __deepcopy__(self, memo: dict[int, Any]) -> ProcessGroup:
        return self

    def member(self, rank: int | None, group_rank: int | None, default: int | None = None) -> int:
        """The index of a member that is named by its global rank or by its rank in the group."""
        if rank is not None and group_rank is not None:
            raise ValueError("give a global rank or a rank in the group, not both")
        if group_rank is None:
            if rank is None and default is None:
                raise ValueError("give a global rank or a rank in the group")
            return get_group_rank(self, int(default or 0) if rank is None else rank)
        get_global_rank(self, group_rank)
        return int(group_rank)


class GroupMember:
    WORLD: ProcessGroup | None = None
    NON_GROUP_MEMBER = -100


group = GroupMember


def _get_default_group() -> ProcessGroup:
    if GroupMember.WORLD is None:
        raise ValueError("Default process group has not been initialized: call init_process_group first")
    return GroupMember.WORLD


def joined(group: Any) -> ProcessGroup | None:
    """The group that an argument names; None if this process is not in it."""
    if group is None:
        return _get_default_group()
    if not isinstance(group, ProcessGroup) and group != GroupMember.NON_GROUP_MEMBER:
        raise TypeError(f"expected a process group, not {group!r}")
    return group if isinstance(group, ProcessGroup) else None


def own_group(group: Any) -> ProcessGroup:
    if (found := joined(group)) is None:
        raise ValueError("this process is not in the given group")
    return found


def is_available() -> bool:
    return bool(paddle.distributed.is_available())


def is_gloo_available() -> bool:
    return private.has_process_group("Gloo")


def is_nccl_available() -> bool:
    return private.has_process_group("NCCL") or accelerator_kind() is not None


def is_mpi_available() -> bool:
    return False


def is_backend_available(backend: str) -> bool:
    return (
        is_nccl_available()
        if backend.lower() in ACCELERATOR_BACKENDS
        else backend.lower() == GLOO and is_gloo_available()
    )


def get_default_backend_for_device(device: Any) -> str:
    kind = str(device).partition(":")[0]
    if kind != "cpu" and not names_accelerator(kind):
        raise ValueError(f"there is no default backend for the device {device}")
    return Backend.GLOO if kind == "cpu" else Backend.NCCL


def is_initialized() -> bool:
    return GroupMember.WORLD is not None


def is_torchelastic_launched() -> bool:
    return "TORCHELASTIC_RUN_ID" in os.environ or "PADDLE_SHIMS_LAUNCHED" in os.environ


def record(fn: FunctionT, error_handler: None = None) -> FunctionT:
    """torch's saves a traceback for torchrun to show. Here a failed process prints its own."""
    require_default("record", "error_handler", error_handler)
    return fn


def _checked(timeout: timedelta | None) -> timedelta:
    if not isinstance(timeout, timedelta | None):
        raise TypeError(f"timeout must be a datetime.timedelta, not {timeout!r}")
    return default_pg_timeout if timeout is None else timeout


def init_process_group(
    backend: str | None = None,
    init_method: str | None = None,
    timeout: timedelta | None = None,
    world_size: int = -1,
    rank: int = -1,
    store: None = None,
    group_name: str = "",  # torch has long ignored it
    pg_options: None = None,
    device_id: Any = None,
) -> None:
    global _connection
    require_default("init_process_group", "store", store)
    require_default("init_process_group", "pg_options", pg_options)
    if is_initialized():
        raise ValueError("trying to initialize the default process group twice")
    transport, timeout = library_for(backend, None), _checked(timeout)
    meeting = Meeting.at(init_method, rank, world_size)
    card = None if device_id is None or not gpu_count() else gpu_index(device_id)
    if card is not None:
        select(card)
    if meeting.size > 1:
        transport = library_for(backend, own_card(meeting.rank, card))
    ranks = list(range(meeting.size))
    if meeting.size == 1:
        channel = Channel(None, None, ranks, transport, timeout)
    elif _connection is None:
        job = Job(meeting, transport, timeout, card)
        channel = _connection = Channel(job, paddle.distributed.get_group(0), ranks, transport, timeout)
    elif _connection.job and (_connection.job.rank, _connection.ranks) == (meeting.rank, ranks):
        channel = Channel(_connection.job, paddle.distributed.new_group(ranks, transport), ranks, transport, timeout)
    else:
        raise RuntimeError("Paddle connects a process only once, so it cannot take another rank or world size")
    GroupMember.WORLD = ProcessGroup(channel, meeting.rank, backend)


def destroy_process_group(group: Any = None) -> None:
    """Paddle closes its connections when the process ends."""
    if joined(group) is _get_default_group():
        GroupMember.WORLD = None


def new_group(
    ranks: Iterable[int] | None = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: None = None,
    use_local_synchronization: bool = False,
    group_desc: str | None = None,  # a label for torch's logs
    device_id: Any = None,  # lets torch connect earlier
    sort_ranks: bool = True,
) -> Any:
    require_default("new_group", "pg_options", pg_options)
    require_default("new_group", "use_local_synchronization", use_local_synchronization, False)
    require_default("new_group", "sort_ranks", sort_ranks, True)
    world = _get_default_group()
    members = world.ranks if ranks is None else sorted(map(int, ranks))
    if len(set(members)) != len(members) or not set(members) <= set(world.ranks):
        raise ValueError(f"the ranks of a group must differ and lie between 0 and {world.size() - 1}, not be {members}")
    job, backend = world.channel.job, backend or world.asked_for
    transport = library_for(backend, own_card(job.rank, job.card) if job else None)
    connected = job.connect_group(members, transport) if job and len(members) > 1 else None
    if world.rank() not in members:
        return GroupMember.NON_GROUP_MEMBER
    channel = Channel(job, connected, members, transport, _checked(timeout))
    return ProcessGroup(channel, world.rank(), backend)


def new_subgroups_by_enumeration(
    ranks_per_subgroup_list: Sequence[Sequence[int]],
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: None = None,
    group_desc: str | None = None,
) -> tuple[ProcessGroup | None, list[Any]]:
    everyone = [rank for ranks in ranks_per_subgroup_list for rank in ranks]
    if not everyone or len(set(everyone)) != len(everyone):
        raise ValueError(f"the subgroups must have members and share none, but are {ranks_per_subgroup_list}")
    groups = [new_group(ranks, timeout, backend, pg_options) for ranks in ranks_per_subgroup_list]
    return next(filter(None, map(joined, groups)), None), groups


def new_subgroups(
    group_size: int | None = None,
    group: Any = None,
    timeout: timedelta | None = None,
    backend: str | None = None,
    pg_options: None = None,
    group_desc: str | None = None,
) -> tuple[ProcessGroup | None, list[Any]]:
    ranks, size = own_group(group).ranks, gpu_count() if group_size is None else group_size
    if size <= 0 or len(ranks) % size:
        raise ValueError(f"{len(ranks)} processes cannot form groups of {size}")
    parts = [ranks[start : start + size] for start in range(0, len(ranks), size)]
    return new_subgroups_by_enumeration(parts, timeout, backend, pg_options)


def get_rank(group: Any = None) -> int:
    return found.rank() if (found := joined(group)) else -1


def get_world_size(group: Any = None) -> int:
    return found.size() if (found := joined(group)) else -1


def get_backend(group: Any = None) -> str:
    return own_group(group).backend


def get_process_group_ranks(group: Any) -> list[int]:
    return list(own_group(group).ranks)


def get_group_rank(group: Any, global_rank: int) -> int:
    ranks = own_group(group).ranks
    if global_rank not in ranks:
        raise ValueError(f"the rank {global_rank} is not in the group of the ranks {ranks}")
    return ranks.index(global_rank)


def get_global_rank(group: Any, group_rank: int) -> int:
    ranks = own_group(group).ranks
    if not 0 <= group_rank < len(ranks):
        raise ValueError(f"a group of {len(ranks)} has no rank {group_rank}")
    return ranks[group_rank]


def get_node_local_rank(fallback_rank: int | None = None) -> int:
    if (rank := os.environ.get("LOCAL_RANK", fallback_rank)) is None:
        raise RuntimeError("LOCAL_RANK is not set, and no fallback_rank is given")
    return int(rank)
