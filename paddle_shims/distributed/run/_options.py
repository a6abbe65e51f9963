"""The launcher's command line."""

from __future__ import annotations

import argparse
import os
import shutil
from typing import Any
from urllib.parse import urlsplit

from ..._core.devices import gpu_count
from .._network import LOOPBACK, free_port

_STATIC_PORT, _C10D_PORT = 29500, 29400
_NO_FILES = "every rank writes to the terminal; redirect the output in the shell"
_REFUSED = {
    **dict.fromkeys(("log-dir", "redirects", "tee", "local-ranks-filter", "logs-specs"), _NO_FILES),
    **dict.fromkeys(("duplicate-stdout-filters", "duplicate-stderr-filters", "event-log-handler"), _NO_FILES),
    "rdzv-conf": "the meeting of the nodes has no settings",
    "local-addr": "choose the interface with GLOO_SOCKET_IFNAME or NCCL_SOCKET_IFNAME",
    "run-path": "name the script without it",
    "numa-binding": "start the ranks through numactl, with --no-python",
    "signals-to-handle": "SIGINT, SIGTERM, SIGHUP and SIGQUIT are passed on",
    "shutdown-timeout": "a rank has 30 seconds to end",
    "virtual-local-rank": "every rank sees all cards",
}
_SHORT = {"redirects": ["-r"], "tee": ["-t"], "module": ["-m"]}


class _Refuse(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, namespace: Any, values: Any, option: str | None = None) -> None:
        parser.error(f"{option} is not supported: {_REFUSED[self.dest.replace('_', '-')]}")


def parse(arguments: list[str], program: str, passes_local_rank: bool) -> argparse.Namespace:
    """Exits with status 2 on wrong usage. `master_addr` and `master_port` of the result say where the job meets."""
    parser = _parser(program, passes_local_rank)
    options = parser.parse_args(arguments)
    if not options.command:
        parser.error("name the script to start")
    if options.module and options.no_python:
        parser.error("-m cannot go with --no-python")
    target = options.command[0]
    if not options.module and not (shutil.which(target) if options.no_python else os.path.exists(target)):
        parser.error(f"{target}: no such {'program' if options.no_python else 'file'}")
    if options.nnodes > 1 and options.standalone:
        parser.error("--standalone is for one node")
    if options.nnodes > 1 and options.max_restarts:
        parser.error("--max-restarts is supported only on one node")
    if options.nnodes == 1 or (options.node_rank is None and options.rdzv_backend == "static"):
        options.node_rank = options.node_rank or 0
    if (options.node_rank or 0) >= options.nnodes:
        parser.error(f"--node-rank must be below --nnodes, which is {options.nnodes}")
    options.master_addr, options.master_port = _address(options)
    if not options.master_port:
        parser.error("several nodes need a fixed port, not 0")
    options.passes_local_rank = passes_local_rank and not options.use_env
    return options


def _parser(program: str, passes_local_rank: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=program,
        usage="%(prog)s [options] SCRIPT [ARGUMENT...]",
        description="Start the processes of a job. Options take - or _ between words, and defaults from PET_NAME.",
        allow_abbrev=False,
    )

    def add(name: str, **settings: Any) -> None:
        if value := os.environ.get(f"PET_{name.upper().replace('-', '_')}"):
            settings["default"] = value != "0" if settings.get("action") == "store_true" else value
        spellings = dict.fromkeys([f"--{name}", f"--{name.replace('-', '_')}", *_SHORT.get(name, ())])
        parser.add_argument(*spellings, **settings)

    add("nproc-per-node", type=_processes, default=1, metavar="N", help="a number, or gpu, cpu or auto (default: 1)")
    add("nnodes", type=_nodes, default=1, metavar="N", help="the number of machines (default: 1)")
    add("node-rank", type=_count, metavar="N", help="which machine this is, from 0")
    add("master-addr", default=LOOPBACK, metavar="HOST", help="the address of node 0")
    add("master-port", type=_port, metavar="PORT", help=f"(default: a free one on one node, else {_STATIC_PORT})")
    add("standalone", action="store_true", help="one node, on a free port")
    add("rdzv-endpoint", type=_endpoint, metavar="HOST[:PORT]", help="in place of --master-addr and --master-port")
    add("rdzv-backend", choices=("static", "c10d"), default="static", help="c10d: nodes need no --node-rank")
    add("rdzv-id", default="none", metavar="NAME", help="the name of the job, the same on all nodes")
    add("max-restarts", type=_count, default=0, metavar="N", help="how often to start again after a failure")
    add("monitor-interval", type=_seconds, default=0.1, metavar="SECONDS", help="how often to look for a failure")
    add("role", default="default", metavar="NAME", help="the value of ROLE_NAME")
    add("start-method", choices=("spawn", "fork", "forkserver"), help="has no effect: each rank is a new program")
    add("module", action="store_true", help="SCRIPT is the name of a module")
    add("no-python", action="store_true", help="SCRIPT is a program of its own")
    if passes_local_rank:
        add("use-env", action="store_true", help="do not pass --local-rank to the script")
    for name in _REFUSED:
        add(name, action=_Refuse, nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="SCRIPT", help="followed by its own arguments")
    return parser


def _address(options: argparse.Namespace) -> tuple[str, int]:
    host, port = (LOOPBACK, 0) if options.standalone else options.rdzv_endpoint or (options.master_addr, None)
    port = options.master_port if port is None else port
    if options.nnodes == 1:
        return host, port or free_port()
    return host, {"static": _STATIC_PORT, "c10d": _C10D_PORT}[options.rdzv_backend] if port is None else port


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return float(text)


def _port(text: str) -> int:
    if _count(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is not a port")
    return int(text)


def _endpoint(text: str) -> tuple[str, int | None]:
    try:
        url = urlsplit(f"//{text}")
        if url.hostname and ":" not in url.hostname:
            return url.hostname, url.port
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not HOST or HOST:PORT, with a name or an IPv4 address")


def _nodes(text: str) -> int:
    count, *others = set(map(_count, text.split(":")))
    if others or not count:
        raise argparse.ArgumentTypeError(f"{text} is not one positive number; a job cannot grow or shrink")
    return count


def _processes(text: str) -> int:
    if text.isdecimal() and int(text):
        return int(text)
    if text not in ("auto", "cpu", "gpu", "xpu", "npu"):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a positive number nor gpu, cpu or auto")
    if text != "cpu" and gpu_count():
        return gpu_count()
    if text in ("auto", "cpu"):
        return os.cpu_count() or 1
    raise argparse.ArgumentTypeError("Paddle sees no accelerator here")
