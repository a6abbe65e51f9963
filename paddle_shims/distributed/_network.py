"""Addresses, ports and interfaces."""

from __future__ import annotations

import contextlib
import os
import socket
import stat
import sys

LOOPBACK = "127.0.0.1"
_SIOCGIFADDR = 0x8915


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


def can_listen(port: int) -> bool:
    """Without listening, which another rank would take for the store."""
    with contextlib.suppress(OSError), socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("", port))
        return True
    return False


def is_listening(host: str, port: int) -> bool:
    with contextlib.suppress(OSError), socket.create_connection((host, port), 5):
        return True
    return False


def is_own_address(host: str) -> bool:
    with contextlib.suppress(OSError), socket.socket() as probe:
        probe.bind((host, 0))
        return True
    return False


def interface_towards(host: str, port: int) -> str | None:
    """The interface by which this machine reaches an address, where the system tells."""
    if host.startswith("127."):
        return "lo0" if sys.platform == "darwin" else "lo"
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect((host, port))  # this sends nothing
            own = socket.inet_aton(probe.getsockname()[0])
            for _, name in socket.if_nameindex() if own[0] != 127 else ():  # a host's name for itself tells nothing
                with contextlib.suppress(OSError):
                    if fcntl.ioctl(probe, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))[20:24] == own:
                        return name
    return None


def send_without_delay(port: int) -> None:
    """Paddle's store writes a request in pieces, and TCP holds back all but the first for 40 ms."""
    # With a default timeout, Python would make every socket that it looks at non-blocking.
    can_look = os.path.isdir("/dev/fd") and socket.getdefaulttimeout() is None
    for name in os.listdir("/dev/fd") if can_look else ():
        with contextlib.suppress(OSError):
            if stat.S_ISSOCK(os.fstat(int(name)).st_mode):
                own = socket.socket(fileno=int(name))
                try:
                    is_tcp = own.family in (socket.AF_INET, socket.AF_INET6)
                    if is_tcp and port in (own.getsockname()[1], own.getpeername()[1]):
                        own.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                finally:
                    own.detach()
