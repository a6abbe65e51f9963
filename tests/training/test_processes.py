"""Scripts of several processes on the loopback interface, run on torch and, converted, on Paddle."""

import json
import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.accelerator import simulator
from support.processes import run_python
from torch2paddle.cli import main

SCRIPTS = Path(__file__).with_name("scripts")
LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo"}
LAUNCHER = ("-m", "paddle_shims.distributed.run")
needs_simulator = pytest.mark.skipif(
    not shutil.which("g++") and "CI" not in os.environ, reason="the simulated accelerator is built with g++"
)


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


def on_torch(script, folder, size):
    meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(free_port()), "WORLD_SIZE": str(size), **LOOPBACK}

    def run(rank):
        run_python(SCRIPTS / script, folder, torch=True, env={**meeting, "RANK": str(rank), "LOCAL_RANK": str(rank)})

    with ThreadPoolExecutor(size) as pool:
        list(pool.map(run, range(size)))


def on_cards(script, folder, size, has_library):
    """`torch=True`, since the guard against importing it would hide the simulator's `sitecustomize`."""
    variables = {**simulator.environment("npu"), **({"SIMULATED_COLLECTIVES": str(folder)} if has_library else {})}
    run_python(*LAUNCHER, "--nproc_per_node", size, script, folder, cwd=script.parent, torch=True, env=variables)


@pytest.fixture(scope="module")
def on_cards_wanted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("torch")
    on_torch("on_cards.py", folder, 3)
    return folder


@needs_simulator
@pytest.mark.parametrize("has_library", [True, False], ids=["library", "gloo"])
def test_exchanges_and_training_on_cards(converted, on_cards_wanted, tmp_path, has_library):
    on_cards(converted / "on_cards.py", tmp_path, 3, has_library)
    assert_same((on_cards_wanted, tmp_path), range(3))


@needs_simulator
def test_the_library_does_the_work_and_nothing_passes_the_host(converted, tmp_path):
    on_cards(converted / "counted.py", tmp_path, "gpu", has_library=True)
    for rank, (forth, back) in enumerate([("send", "recv"), ("recv", "send")]):
        own = {name: name for name in ("reduce", "reduce_scatter", "all_to_all")}
        calls = {**own, "gather": back, "scatter": forth, "message": forth}  # Paddle makes these of messages
        assert json.loads((tmp_path / f"{rank}.json").read_text()) == {
            "calls": {name: {call: 1} for name, call in calls.items()},
            "calls copied": False,
            "plain": {"uploads": 0, "downloads": 0, "sums": 3, "during the pass": 3},
            "unused": {"uploads": 0, "downloads": 1, "sums": 4, "during the pass": 3},
            "synchronized": {"uploads": 0, "downloads": 0, "sums": 7, "during the pass": 7},
            "late": [True, 0.5],
            "one process": ["cuda:1", "cuda:0"],
        }


def test_torchrun_starts_a_converted_script(converted, tmp_path):
    """And where Paddle could not meet, the error says what to do."""
    program = """
import os, paddle_shims as shims
def refusal(**variables):
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        shims.distributed.init_process_group("gloo")
    except shims.distributed.DistNetworkError as error:
        return str(error)
    finally:
        os.environ.update(before)
assert "python -m paddle_shims.distributed.run" in refusal(WORLD_SIZE="4")
assert os.environ["RANK"] != "0" or "in use" in refusal(TORCHELASTIC_USE_AGENT_STORE="False")
shims.distributed.init_process_group("gloo")
shims.distributed.all_reduce(total := shims.ones(1))
os.write(1, b"%d" % total.item())
"""
    (script := tmp_path / "sum.py").write_text(program)
    launcher = ["-m", "torch.distributed.run", "--nproc_per_node=2", "--master_port", free_port()]
    assert run_python(*launcher, script, torch=True, env={"PYTHONPATH": str(converted)}) == "22"


def test_data_parallel_training_under_paddles_launcher(converted, folders):
    on_torch("data_parallel.py", folders[0], 2)
    address = ["--host", "127.0.0.1", "--ips", "127.0.0.1", "--start_port", free_port()]
    launcher = ["-m", "paddle.distributed.launch", "--nproc_per_node", 2, *address]
    run_python(*launcher, converted / "data_parallel.py", folders[1], cwd=folders[1])
    assert_same(folders, range(2))


def test_spawned_processes_share_a_model(converted, folders):
    run_python(SCRIPTS / "spawned.py", folders[0], free_port(), torch=True, env=LOOPBACK)
    run_python(converted / "spawned.py", folders[1], free_port())
    assert_same(folders, [0])
