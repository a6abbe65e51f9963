"""Running the ranks of one machine, as a pod of Paddle's launcher.

Its own command would send their output to files, drop the proxy variables and refuse more ranks than cards.
"""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Sequence

from ... import _private as private
from ..._core.devices import gpu_count
from ..._startup import LAUNCHED
from .._libraries import card_variables
from .._network import LOOPBACK
from ._nodes import MeetingError, Node, meet
from ._options import parse

_GRACE = 30  # seconds between asking a rank to end and killing it
_PASSED_ON = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


def main(arguments: list[str], program: str, passes_local_rank: bool = False) -> int:
    """Exit status 1: a rank has failed. 2: wrong usage. 128 and more: ended by a signal."""
    options = parse(arguments, program, passes_local_rank)
    if os.name != "posix":
        sys.exit(f"{program}: error: Paddle runs several processes only on Linux and macOS")
    try:
        node = meet(options)
    except MeetingError as error:
        sys.exit(f"{program}: error: {error}")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    signals: list[int] = []
    for number in (getattr(signal, name) for name in _PASSED_ON):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda number, frame: signals.append(number))
    for attempt in range(options.max_restarts + 1):
        if failure := _run(options, node, attempt, signals):
            print(f"{program}: {failure}", file=sys.stderr)
        if signals or not failure:
            break
    return 128 + signals[0] if signals else int(bool(failure))


def _run(options: Namespace, node: Node, attempt: int, signals: Sequence[int]) -> str | None:
    """What went wrong, if anything did."""
    first, local_ranks = sum(node.sizes[: node.rank]), range(options.nproc_per_node)
    with tempfile.TemporaryDirectory(prefix="ranks-") as folder:
        ranks = [(_command(options, rank), _environment(options, node, rank, attempt)) for rank in local_ranks]
        processes, failure = private.start_pod(ranks, folder), None
        try:
            while not signals and not failure:
                statuses = [process.poll() for process in processes]
                if failed := [(first + rank, status) for rank, status in enumerate(statuses) if status]:
                    failure = "; ".join(f"rank {rank} {_ending(status)}" for rank, status in failed)
                elif None not in statuses:
                    break
                elif node.has_failure_elsewhere():
                    failure = "the job has failed on another node"
                else:
                    time.sleep(options.monitor_interval)
            node.leave(has_failed=bool(failure or signals))
        finally:
            _end(processes, signals)
    return failure


def _ending(status: int) -> str:
    return f"exited with {status}" if status > 0 else f"was ended by signal {-status} ({signal.strsignal(-status)})"


def _end(processes: Sequence[subprocess.Popen[bytes]], signals: Sequence[int]) -> None:
    """Each rank leads a group, which holds its workers too. A second signal ends the patience."""
    for number in (signals[0] if signals else signal.SIGTERM, signal.SIGKILL):
        for process in processes:
            if process.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, number)
        deadline = time.monotonic() + _GRACE
        while time.monotonic() < deadline and len(signals) < 2 and None in [process.poll() for process in processes]:
            time.sleep(0.05)
    for process in processes:
        process.wait()


def _command(options: Namespace, local_rank: int) -> list[str]:
    python = [] if options.no_python else [sys.executable, "-u", *["-m"] * options.module]
    script, *arguments = options.command
    return [*python, script, *[f"--local-rank={local_rank}"] * options.passes_local_rank, *arguments]


def _environment(options: Namespace, node: Node, local_rank: int, attempt: int) -> dict[str, str]:
    rank, size = sum(node.sizes[: node.rank]) + local_rank, sum(node.sizes)
    variables = {
        **dict.fromkeys(("RANK", "ROLE_RANK", "PADDLE_GLOBAL_RANK", "PADDLE_TRAINER_ID"), rank),
        **dict.fromkeys(("WORLD_SIZE", "ROLE_WORLD_SIZE", "PADDLE_GLOBAL_SIZE", "PADDLE_TRAINERS_NUM"), size),
        **dict.fromkeys(("LOCAL_RANK", "PADDLE_LOCAL_RANK", "PADDLE_RANK_IN_NODE"), local_rank),
        **dict.fromkeys(("LOCAL_WORLD_SIZE", "PADDLE_LOCAL_SIZE"), options.nproc_per_node),
        **dict.fromkeys(("GROUP_WORLD_SIZE", "PADDLE_NNODES"), options.nnodes),
        "GROUP_RANK": node.rank,
        "ROLE_NAME": options.role,
        "MASTER_ADDR": options.master_addr,
        "MASTER_PORT": options.master_port,
        "PADDLE_MASTER": f"{options.master_addr}:{options.master_port}",
        "PADDLE_CURRENT_ENDPOINT": f"{LOOPBACK}:0",
        "TORCHELASTIC_RUN_ID": options.rdzv_id,
        "TORCHELASTIC_RESTART_COUNT": attempt,
        "TORCHELASTIC_MAX_RESTARTS": options.max_restarts,
        "TORCHELASTIC_USE_AGENT_STORE": False,
        LAUNCHED: 1,
        **card_variables(local_rank % max(gpu_count(), 1)),  # for code that calls Paddle's `init_parallel_env` itself
    }
    return {"OMP_NUM_THREADS": "1", **os.environ, **{name: str(value) for name, value in variables.items()}}
