"""Scripts of several processes on the loopback interface, run on torch and, converted, on Paddle."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.processes import run_python
from torch2paddle.cli import main

SCRIPTS = Path(__file__).with_name("scripts")
LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo"}


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    output = tmp_path_factory.mktemp("converted") / "scripts"
    assert main(["-i", str(SCRIPTS), "-o", str(output)]) == 0
    assert not any("TODO(torch2paddle)" in path.read_text() for path in output.glob("*.py"))
    return output


@pytest.fixture
def folders(tmp_path):
    for name in ("torch", "paddle"):
        (tmp_path / name).mkdir()
    return tmp_path / "torch", tmp_path / "paddle"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {inner: leaf for key, item in items for inner, leaf in leaves(item, f"{path}/{key}").items()}


def assert_same(folders, ranks):
    wanted, got = (leaves([json.loads((side / f"{rank}.json").read_text()) for rank in ranks]) for side in folders)
    assert wanted
    near = {path: pytest.approx(leaf, 1e-4, 1e-5) if type(leaf) is float else leaf for path, leaf in wanted.items()}
    assert got == near


def test_collectives_and_messages(converted, folders):
    run_python(SCRIPTS / "collectives.py", folders[0], torch=True, env=LOOPBACK)
    run_python(converted / "collectives.py", folders[1])
    assert_same(folders, range(3))


def test_data_parallel_training_under_the_launcher(converted, folders):
    meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port()), "WORLD_SIZE": "2", **LOOPBACK}

    def on_torch(rank):
        variables = {**meeting, "RANK": str(rank), "LOCAL_RANK": str(rank)}
        run_python(SCRIPTS / "data_parallel.py", folders[0], torch=True, env=variables)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(on_torch, range(2)))
    address = ["--host", "127.0.0.1", "--ips", "127.0.0.1", "--start_port", free_port()]
    launcher = ["-m", "paddle.distributed.launch", "--nproc_per_node", 2, *address]
    run_python(*launcher, converted / "data_parallel.py", folders[1], cwd=folders[1])
    assert_same(folders, range(2))


def test_spawned_processes_share_a_model(converted, folders):
    run_python(SCRIPTS / "spawned.py", folders[0], free_port(), torch=True, env=LOOPBACK)
    run_python(converted / "spawned.py", folders[1], free_port())
    assert_same(folders, [0])
