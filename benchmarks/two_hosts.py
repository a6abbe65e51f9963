"""Train one DistributedDataParallel script on two hosts, on both frameworks: `python benchmarks/two_hosts.py`.

The hosts are network namespaces, joined by a veth pair, so this needs Linux, iproute2 and root. They are removed at the
end. torch runs under torchrun, and the converted script under the shims' launcher with the same options. The run fails
if a weight or a buffer of any rank differs from torch's by more than 1e-4.
"""

from __future__ import annotations

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from torch2paddle import convert_project

PROJECT = Path(__file__).with_name("parallel_models")
ADDRESSES = ("10.213.0.1", "10.213.0.2")
LINK = "link0"
LIMIT, SECONDS = 1e-4, 300


def ip(*arguments: str) -> str:
    done = subprocess.run(["ip", *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"ip {' '.join(arguments)}: {done.stderr.strip()}")
    return done.stdout


def remove(host: str) -> None:
    for pid in ip("netns", "pids", host).split():  # only this run starts processes there
        subprocess.run(["kill", "-KILL", pid], capture_output=True)
    ip("netns", "delete", host)


@contextmanager
def two_hosts() -> Iterator[list[str]]:
    hosts = [f"torch2paddle-{os.getpid()}-{index}" for index in range(2)]
    with ExitStack() as stack:
        for host in hosts:
            ip("netns", "add", host)
            stack.callback(remove, host)
        ip("-n", hosts[0], "link", "add", LINK, "type", "veth", "peer", "name", LINK, "netns", hosts[1])
        for host, address in zip(hosts, ADDRESSES, strict=True):
            ip("-n", host, "address", "add", f"{address}/24", "dev", LINK)
            for device in (LINK, "lo"):
                ip("-n", host, "link", "set", device, "up")
        yield hosts


def train(launcher: str, project: Path, results: Path, processes: int, **variables: str) -> int:
    """Gives the bytes that crossed between the hosts."""
    results.mkdir()
    options = ["--nnodes=2", f"--nproc_per_node={processes}", f"--master_addr={ADDRESSES[0]}", "--master_port=29500"]
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1", **variables}
    with two_hosts() as hosts:
        nodes = [
            subprocess.Popen(
                ["ip", "netns", "exec", host, sys.executable, "-m", launcher, *options, f"--node_rank={rank}",
                 "train.py", results],
                cwd=project,
                env=environment,
            )
            for rank, host in enumerate(hosts)
        ]  # fmt: skip
        if any(node.wait(SECONDS) for node in nodes):
            sys.exit(f"{launcher} failed")
        table = ip("netns", "exec", hosts[0], "cat", "/proc/net/dev")
        counters = next(line for line in table.splitlines() if f"{LINK}:" in line).partition(":")[2].split()
        return int(counters[0]) + int(counters[8])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--processes", type=int, default=2, metavar="N", help="on each host (default: 2)")
    processes = parser.parse_args().processes
    if not shutil.which("ip"):
        parser.error("this needs the command `ip`, of iproute2")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the hosts are removed then too
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not convert_project(PROJECT, folder / "converted").ok:
            sys.exit("the conversion left marks")
        # torch's gloo would take the interface of the machine's name, which the namespaces lack.
        crossed = {
            "torch": train("torch.distributed.run", PROJECT, folder / "torch", processes, GLOO_SOCKET_IFNAME=LINK)
        }
        crossed["paddle"] = train("paddle_shims.distributed.run", folder / "converted", folder / "paddle", processes)
        sides = {
            side: [dict(np.load(folder / side / f"{rank}.npz")) for rank in range(2 * processes)] for side in crossed
        }
    for side, ranks in sides.items():
        losses = np.mean([rank.pop("losses") for rank in ranks], 0)
        print(f"{side}: {len(losses)} steps, loss {losses[0]:.6f} to {losses[-1]:.6f}, {crossed[side]:,} B sent")
    pairs = zip(sides["torch"], sides["paddle"], strict=True)
    worst = np.max([np.abs(wanted[key] - got[key]).max() for wanted, got in pairs for key in wanted])
    print(f"Largest difference of a weight or buffer, over {2 * processes} ranks: {worst:.1e} (limit {LIMIT:.0e})")
    return int(not worst <= LIMIT)


if __name__ == "__main__":
    sys.exit(main())
