"""How the processes of a job find one another, and how one waits for the others."""

from __future__ import annotations

import contextlib
import io
import os
import socket
import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlsplit
from urllib.request import url2pathname

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.devices import card, card_index, current_index, gpu_count, select
from ._libraries import card_variables
from ._network import LOOPBACK, can_listen, free_port, interface_towards, is_listening, send_without_delay

__all__ = ["DistBackendError", "DistError", "DistNetworkError", "DistStoreError", "default_pg_timeout"]

default_pg_timeout = timedelta(minutes=30)
_LAUNCHER = "python -m paddle_shims.distributed.run"


class DistError(RuntimeError):
    pass


class DistBackendError(DistError):
    pass


class DistNetworkError(DistError):
    pass


class DistStoreError(DistError):
    pass


def wait_until(is_done: Callable[[], object], timeout: timedelta, what: str) -> None:
    started = time.monotonic()
    while not is_done():
        waited = time.monotonic() - started
        if waited > timeout.total_seconds():
            raise DistBackendError(f"timed out after {timeout.total_seconds():g} s of waiting for {what}")
        time.sleep(min(waited / 10, 0.02))


class Meeting(NamedTuple):
    """The arguments of `init_process_group`, completed from its address and the environment."""

    rank: int
    size: int
    address: str

    @classmethod
    def at(cls, init_method: str | None, rank: int, size: int) -> Meeting:
        url = urlsplit(init_method or "env://")
        if url.scheme not in ("env", "tcp", "file"):
            raise RuntimeError(f"init_method must start with env://, tcp:// or file://, but is {init_method!r}")
        query = dict(parse_qsl(url.query))

        def number(given: int, name: str) -> int:
            if given >= 0 or name in query:
                return given if given >= 0 else int(query[name])
            if url.scheme != "env":
                raise ValueError(f"init_process_group needs `{name}` with the init_method {init_method!r}")
            return int(_variable(name.upper()))

        rank, size = number(rank, "rank"), number(size, "world_size")
        if not 0 <= rank < size:
            raise ValueError(f"the rank must be between 0 and {size - 1}, but is {rank}")
        if url.scheme == "env":
            return cls(rank, size, f"tcp://{_variable('MASTER_ADDR')}:{_variable('MASTER_PORT')}")
        if url.scheme == "tcp" and not (url.hostname and url.port):
            raise ValueError(f"the init_method {init_method!r} needs a host and a port")
        return cls(rank, size, url.geturl())


def _variable(name: str) -> str:
    if not os.environ.get(name):
        raise ValueError(
            f"init_process_group needs the environment variable {name}: set it, or start the script with `{_LAUNCHER}`"
        )
    return os.environ[name]


class Job:
    """This process among the others. Paddle connects a process once, for all its life."""

    def __init__(self, meeting: Meeting, backend: str, timeout: timedelta, chosen: int | None) -> None:
        self.rank, self.size, self.card = meeting.rank, meeting.size, chosen
        url = urlsplit(meeting.address)
        file = _meeting_file(url)
        host, port = _exchange_address(file, self.rank, timeout) if file else (url.hostname or "", url.port or 0)
        host = LOOPBACK if host == "localhost" else host
        if self.rank:  # Paddle would try again only every three seconds, and for longer than the timeout
            wait_until(lambda: is_listening(host, port), timeout, f"rank 0 to listen at {host}:{port}")
        elif not can_listen(port):  # Paddle would abort
            raise DistNetworkError(f"rank 0 cannot listen on the port {port}, which is in use: choose another")
        if interface := interface_towards(host, port):  # else gloo takes that of the machine's name
            os.environ.setdefault("GLOO_SOCKET_IFNAME", interface)
        os.environ.update(card_variables(own_card(self.rank, chosen)))
        os.environ.update(
            PADDLE_TRAINER_ID=str(self.rank),
            PADDLE_TRAINERS_NUM=str(self.size),
            PADDLE_MASTER=f"{host}:{port}",
            PADDLE_DISTRI_BACKEND=backend,
            PADDLE_PG_TIMEOUT=str(int(timeout.total_seconds() * 1000)),
        )
        os.environ.setdefault("PADDLE_CURRENT_ENDPOINT", f"{LOOPBACK}:0")  # demanded, but not used
        default, current = paddle.get_device(), current_index()
        with contextlib.redirect_stderr(io.StringIO()):  # it lists the flags that Paddle itself has changed
            paddle.distributed.init_parallel_env()
        paddle.set_device(default)  # Paddle has made its own choice of both
        if gpu_count():
            select(current)
        self._host, self._timeout, self._group_stores = host, timeout, list[Any]()
        self._store = private.default_store()
        send_without_delay(port)
        self._neighbours = self._local_processes()
        if file and self.rank == 0:
            file.write_text("")  # a later job must not read this address

    def connect_group(self, members: list[int], backend: str) -> Any:
        """Every process takes part. Gloo's groups all use the same keys, so each meets in a store of its own."""
        if backend != "gloo":
            return paddle.distributed.new_group(members, backend)
        key = f"shims/group/{len(self._group_stores)}"
        if self.rank == 0:
            self.put(f"{key}/port", str(free_port()).encode())
        port = int(self._ask(self._store.get, f"{key}/port"))
        if self.rank:
            wait_until(lambda: is_listening(self._host, port), self._timeout, "rank 0 to open a new group")
        seconds = int(self._timeout.total_seconds())
        self._group_stores.append(private.TCPStore(self._host, port, self.rank == 0, self.size, seconds))
        private.set_default_store(self._group_stores[-1])
        try:
            group = paddle.distributed.new_group(members, backend)
        finally:
            private.set_default_store(self._store)
        self.count(key, 1)
        if self.rank == 0:  # it holds the store
            self.wait_for(members, lambda: self.count(key) == self.size, self._timeout, "a new group to connect")
        return group

    def card_for(self, tensor: Tensor | None) -> Any:
        """A library serves one card of each process: that of the first tensor that it gets."""
        if self.card is None:
            self.card = own_card(self.rank, None if tensor is None else card_index(tensor.place))
        return card(self.card)

    def _local_processes(self) -> dict[int, int]:
        """The process id of each rank whose end can be seen from here."""
        if os.name != "posix":
            return {}
        self._store.set(f"shims/process/{self.rank}", f"{socket.gethostname()} {os.getpid()}")
        places = [self._store.get(f"shims/process/{rank}").decode().split() for rank in range(self.size)]
        self.count("shims/introduced", 1)
        if self.rank == 0:  # it holds the store, so it must not end before all have read
            wait_until(lambda: self.count("shims/introduced") == self.size, default_pg_timeout, "the other processes")
        local = {rank: int(pid) for rank, (host, pid) in enumerate(places) if host == socket.gethostname()}
        return {rank: pid for rank, pid in local.items() if _is_running(pid)}

    def count(self, key: str, more: int = 0) -> int:
        return int(self._ask(self._store.add, key, more))

    def put(self, key: str, data: bytes) -> None:
        self._ask(self._store.set, key, data)

    def take(self, key: str) -> bytes:
        data = self._ask(self._store.get, key)
        self.put(key, b"")  # the store cannot delete
        return bytes(data)

    @staticmethod
    def _ask(request: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return request(*arguments)
        except (OSError, RuntimeError, ValueError) as error:
            raise DistNetworkError("the process of rank 0 has ended, or cannot be reached") from error

    def wait_for(self, ranks: Iterable[int], is_done: Callable[[], object], timeout: timedelta, what: str) -> None:
        """Gives up early if one of the ranks has ended."""
        watched = {rank: self._neighbours[rank] for rank in ranks if rank in self._neighbours}

        def is_done_or_hopeless() -> object:
            ended = next((rank for rank, pid in watched.items() if not _is_running(pid)), None)
            if not (done := is_done()) and ended is not None:
                raise DistBackendError(f"the process of rank {ended} ended while this one waited for {what}")
            return done

        wait_until(is_done_or_hopeless, timeout, what)


def own_card(rank: int, chosen: int | None) -> int:
    """Many scripts never make their card the current one, and libraries want another card for each rank."""
    if chosen is not None:
        return chosen
    return current_index() or int(os.environ.get("LOCAL_RANK", rank)) % max(gpu_count(), 1)


def _meeting_file(url: SplitResult) -> Path | None:
    """torchrun keeps a store of torch's at MASTER_PORT, so its ranks agree on another port in a folder of its own."""
    if url.scheme == "file":
        return Path(url2pathname(url.netloc + url.path))
    variables = os.environ
    if variables.get("TORCHELASTIC_USE_AGENT_STORE") != "True" or str(url.port) != variables.get("MASTER_PORT"):
        return None
    error_file = Path(variables.get("TORCHELASTIC_ERROR_FILE", ""))  # ATTEMPT/LOCAL_RANK/error.json
    is_alone = variables.get("LOCAL_WORLD_SIZE") == variables.get("WORLD_SIZE")
    if not is_alone or len(error_file.parts) < 3 or not error_file.parents[1].is_dir():
        raise DistNetworkError(
            f"torchrun holds the port {url.port}, at which Paddle's processes would meet. That works only on one"
            f" machine, with a folder for logs. Start the script with `{_LAUNCHER}` and the same options."
        )
    return error_file.parents[1] / "paddle-address"


def _is_running(pid: int) -> bool:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, 0)
        return True
    return False


def _exchange_address(file: Path, rank: int, timeout: timedelta) -> tuple[str, int]:
    """Paddle meets only over TCP, so rank 0 leaves its address in the file."""
    if rank == 0:
        file.write_text(f"{socket.gethostname()} {free_port()}\n")
    wait_until(lambda: file.exists() and file.read_bytes().endswith(b"\n"), timeout, f"rank 0 to write {file}")
    host, port = file.read_text().split()
    return LOOPBACK if host == socket.gethostname() else host, int(port)
