"""The launcher, with scripts that import nothing: what they get, and how a job ends."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.processes import WITHOUT_TORCH, write_project
from torch2paddle import convert_project

RUN = ("-m", "paddle_shims.distributed.run")
FILES = {
    "tools/uses.py": "import torch\nif __name__ == '__main__':\n    torch.ones(1)\n",
    "tools/tell.py": """
        import json, os, sys
        names = "RANK LOCAL_RANK WORLD_SIZE LOCAL_WORLD_SIZE GROUP_RANK MASTER_ADDR MASTER_PORT PADDLE_TRAINER_ID"
        seen = [*map(os.environ.get, names.split()), os.getenv("http_proxy"), sys.argv[1:]]
        os.write(1, json.dumps(seen).encode() + b"\\n")
        os.write(2, f"error of {os.environ['RANK']}\\n".encode())
    """,
    "wait.py": """
        import os, pathlib, sys, time
        pathlib.Path(sys.argv[1], os.environ["RANK"]).touch()
        if os.environ["RANK"] == sys.argv[2]:
            while len(os.listdir(sys.argv[1])) < int(os.environ["WORLD_SIZE"]):
                time.sleep(0.01)
            sys.exit(7)
        try:
            os.write(1, b"waiting\\n")
            time.sleep(170)
        except KeyboardInterrupt:
            os.write(1, b"interrupted\\n")
    """,
    "second_try.py": "import os, sys\nsys.exit(os.environ['TORCHELASTIC_RESTART_COUNT'] != '1')\n",
}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("launcher")
    convert_project(write_project(folder / "src", FILES), folder / "out")
    return folder / "out"


def start(*arguments, cwd, **variables):
    environment = {**os.environ, "PYTHONPATH": str(WITHOUT_TORCH), **variables}
    command = [sys.executable, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=cwd, env=environment, text=True, **pipes)


def finish(launcher):
    """The pipes close only when every rank has ended too."""
    try:
        out, err = launcher.communicate(timeout=120)
    finally:
        launcher.terminate()
    return launcher.returncode, out, err


def told(out):
    return sorted(map(json.loads, out.splitlines()))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


def test_ranks_get_their_variables_and_the_terminal(output):
    """From a folder that has only the forwarder."""
    port, before = free_port(), sorted(os.listdir(output / "tools"))
    arguments = ["--nproc-per-node=2", "--master_port", port, "-m", "tell", "--nnodes", "a b"]
    variables = {"http_proxy": "kept", "PYTHONDONTWRITEBYTECODE": "1"}
    status, out, err = finish(start(*RUN, *arguments, cwd=output / "tools", **variables))
    assert (status, sorted(err.splitlines())) == (0, ["error of 0", "error of 1"])
    assert told(out) == [[r, r, "2", "2", "0", "127.0.0.1", port, r, "kept", ["--nnodes", "a b"]] for r in "01"]
    assert sorted(os.listdir(output / "tools")) == before


def test_the_older_launcher_passes_the_local_rank(output):
    command = ["-m", "paddle_shims.distributed.launch", "tools/tell.py", "x"]
    status, out, _ = finish(start(*command, cwd=output, PET_NPROC_PER_NODE="2"))
    assert (status, [line[-1] for line in told(out)]) == (0, [["--local-rank=0", "x"], ["--local-rank=1", "x"]])


def test_nodes_of_different_sizes_find_their_ranks(output):
    meeting = ["--nnodes=2", "--rdzv-backend=c10d", f"--rdzv-endpoint=127.0.0.1:{free_port()}", "tools/tell.py"]
    nodes = [start(*RUN, "--nproc_per_node", size, *meeting, cwd=output) for size in (1, 2)]
    statuses, outs, _ = zip(*map(finish, nodes), strict=True)
    assert statuses == (0, 0)
    seen = [" ".join(line[:5]) for line in told("".join(outs))]
    assert seen in (["0 0 3 1 0", "1 0 3 2 1", "2 1 3 2 1"], ["0 0 3 2 0", "1 1 3 2 0", "2 0 3 1 1"])


def test_a_failing_rank_ends_all_nodes(output, tmp_path):
    meeting = ["--nnodes=2", "--nproc_per_node=2", "--master_port", free_port(), "wait.py", tmp_path, 3]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(finish, [start(*RUN, "--node_rank", rank, *meeting, cwd=output) for rank in (0, 1)])
    assert (first[0], second[0]) == (1, 1)
    assert "failed on another node" in first[2] and "rank 3 exited with 7" in second[2]


def test_an_interrupt_reaches_every_rank(output, tmp_path):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background would ignore it
    launcher = start(*RUN, "--standalone", "--nproc_per_node=2", "wait.py", tmp_path, "none", cwd=output)
    signal.signal(signal.SIGINT, earlier)
    assert [launcher.stdout.readline() for _ in range(2)] == ["waiting\n"] * 2
    launcher.send_signal(signal.SIGINT)
    assert finish(launcher) == (130, "interrupted\n" * 2, "")


def test_the_command_restarts_a_failed_job(output):
    command = ["-m", "torch2paddle", "run", "--max-restarts=2", output / "second_try.py"]
    status, _, err = finish(start(*command, cwd=output.parent, PYTHONPATH=os.environ.get("PYTHONPATH", "")))
    assert (status, err) == (0, "torch2paddle run: rank 0 exited with 1\n")


def test_wrong_usage_names_its_cause(output):
    causes = {
        "--nnodes=1:4 wait.py": "cannot grow or shrink",
        "--tee 3 wait.py": "--tee is not supported",
        "--nproc_per_node=gpu wait.py": "no accelerator",
        "--nnodes=2 --node_rank=2 wait.py": "must be below",
        "--nnodes=2 --max_restarts=1 wait.py": "only on one node",
        "--rdzv_backend=etcd wait.py": "invalid choice",
        "--rdzv_endpoint=a:b wait.py": "is not HOST",
        "missing.py": "missing.py: no such file",
    }
    program = """
import runpy, sys
for line in sys.argv[1:]:
    sys.argv[1:] = line.split()
    try:
        runpy.run_module("paddle_shims.distributed.run", run_name="__main__")
    except SystemExit as error:
        print(error.code)
"""
    _, out, err = finish(start("-c", program, *causes, cwd=output))
    assert out.split() == ["2"] * len(causes)
    errors = [line for line in err.splitlines() if "error:" in line]
    assert [cause for cause, error in zip(causes.values(), errors, strict=True) if cause not in error] == []
