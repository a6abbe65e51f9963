"""The launchers of a job's machines. They meet at the job's port before rank 0 takes it, and stay connected."""

from __future__ import annotations

import contextlib
import json
import select
import socket
import time
from argparse import Namespace
from typing import Any, NamedTuple

from .._network import LOOPBACK, is_own_address

_PATIENCE = 900  # seconds for all nodes to come
_FAILED, _DONE = b"F", b"D"


class MeetingError(Exception):
    pass


class Node(NamedTuple):
    rank: int
    sizes: list[int]  # the number of processes on each node
    links: list[socket.socket]  # from node 0 to each other node, and from those to node 0

    def has_failure_elsewhere(self) -> bool:
        """A launcher that is gone without a word counts as one."""
        for link in select.select(self.links, [], [], 0)[0] if self.links else ():
            word = b""
            with contextlib.suppress(OSError):
                word = link.recv(1)
            if word != _DONE:
                return True
            self.links.remove(link)
            link.close()
        return False

    def leave(self, has_failed: bool) -> None:
        for link in self.links:
            with contextlib.suppress(OSError), link:
                link.sendall(_FAILED if has_failed else _DONE)


def meet(options: Namespace) -> Node:
    if options.nnodes == 1:
        return Node(0, [options.nproc_per_node], [])
    host, port = options.master_addr, options.master_port
    own = {"job": [options.rdzv_id, options.nnodes], "rank": options.node_rank, "size": options.nproc_per_node}
    if options.node_rank == 0 or (options.node_rank is None and is_own_address(host)):
        try:
            server = socket.create_server((LOOPBACK if host in (LOOPBACK, "localhost") else "", port))
        except OSError as error:
            if options.node_rank == 0:
                raise MeetingError(f"node 0 cannot listen on the port {port}: {error.strerror}") from None
        else:
            return _receive_others(server, own, options.nnodes)
    return _visit(host, port, own)


def _receive_others(server: socket.socket, own: dict[str, Any], count: int) -> Node:
    deadline, guests = time.monotonic() + _PATIENCE, dict[socket.socket, dict[str, Any]]()
    with server:  # closed before anyone is answered, so that no rank takes it for rank 0's store
        while len(guests) < count - 1:
            if not select.select([server], [], [], max(deadline - time.monotonic(), 0))[0]:
                raise MeetingError(f"only {len(guests) + 1} of {count} nodes came within {_PATIENCE} seconds")
            link = server.accept()[0]
            guest = _read(link, 10)
            if guest.keys() == own.keys() and guest["job"] == own["job"]:
                guests[link] = guest
                continue
            with link:
                _write(link, {"error": "node 0 was started with another --rdzv-id or --nnodes"})
    unclaimed = (rank for rank in range(1, count) if all(guest["rank"] != rank for guest in guests.values()))
    ranks = {link: next(unclaimed) if guest["rank"] is None else guest["rank"] for link, guest in guests.items()}
    sizes = [own["size"], *(guests[link]["size"] for link in sorted(guests, key=ranks.__getitem__))]
    error = None if set(ranks.values()) == set(range(1, count)) else "two nodes have the same --node-rank"
    for link, rank in ranks.items():
        _write(link, {"error": error, "rank": rank, "sizes": sizes})
    if error:
        raise MeetingError(error)
    return Node(0, sizes, list(guests))


def _visit(host: str, port: int, own: dict[str, Any]) -> Node:
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            link = socket.create_connection((host, port), 10)
            break
        except OSError as error:
            if time.monotonic() > deadline:
                raise MeetingError(f"cannot reach node 0 at {host}:{port}: {error}") from None
            time.sleep(0.2)
    _write(link, own)
    answer = _read(link, _PATIENCE)
    if answer.get("error") or "sizes" not in answer:
        raise MeetingError(answer.get("error") or f"no launcher of this job answered at {host}:{port}")
    return Node(answer["rank"], answer["sizes"], [link])


def _write(link: socket.socket, message: dict[str, Any]) -> None:
    with contextlib.suppress(OSError):  # the next read tells
        link.sendall(json.dumps(message).encode() + b"\n")


def _read(link: socket.socket, seconds: float) -> dict[str, Any]:
    """Empty for whatever is not a message."""
    link.settimeout(seconds)
    with contextlib.suppress(OSError, ValueError), link.makefile("rb", buffering=0) as stream:
        if isinstance(message := json.loads(stream.readline(1 << 16)), dict):
            return message
    return {}
