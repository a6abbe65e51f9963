"""A converted program prints and logs what the original does, and a wrong release is named in one line."""

import ast
import os
import subprocess
import sys

import pytest
from support.processes import WITHOUT_TORCH, write_project
from torch2paddle import convert_project

PROGRAMS = {
    "config_after": """
        import logging
        import torch
        logging.basicConfig(level=logging.DEBUG, format="%(levelname)s %(message)s", filename="log.txt")
        logging.debug("loss %s", torch.ones(1).item())
        print(open("log.txt").read())
    """,
    "config_before": """
        import logging
        logging.basicConfig(level=logging.INFO, format="%(message)s")
        import torch
        logging.info("loss %s", torch.ones(1).item())
    """,
    "level_before": """
        import logging
        logging.getLogger().setLevel(logging.ERROR)
        import torch
        print(logging.root.level, logging.getLogger("a").hasHandlers(), torch.ones(1).item())
    """,
    "no_config": """
        import logging
        import torch
        logging.getLogger("train").info("hidden")
        logging.getLogger("train").warning("shown")
        single, double = torch.ones(2), torch.ones(2, dtype=torch.float64)
        print((single + double).tolist(), (single * double > single).tolist(), torch.maximum(single, double).tolist())
    """,
    "terminated": """
        import multiprocessing, time
        import torch
        context = multiprocessing.get_context("fork")
        ready = context.Event()
        child = context.Process(target=lambda: (ready.set(), time.sleep(60)))
        child.start()
        ready.wait()
        child.terminate()
        child.join()
        print(child.exitcode, torch.ones(1).item())
    """,
    "own_handler": """
        import os, signal
        signal.signal(signal.SIGTERM, lambda *arguments: print("saving a checkpoint"))
        import torch
        os.kill(os.getpid(), signal.SIGTERM)
        print(torch.ones(1).item())
    """,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("importing")
    convert_project(write_project(root / "in", {f"{name}.py": text for name, text in PROGRAMS.items()}), root / "out")
    return root


def run(*arguments, cwd, hides_torch=True):
    environment = {**os.environ, "PYTHONPATH": str(WITHOUT_TORCH) * hides_torch}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True, timeout=120
    )
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize("name", PROGRAMS)
def test_both_print_the_same(folder, name):
    wanted = run(f"{name}.py", cwd=folder / "in", hides_torch=False)
    assert wanted[0] == 0
    assert run(f"{name}.py", cwd=folder / "out") == wanted


def test_logging_works_where_paddle_was_imported_first(folder):
    program = "import paddle, paddle_shims, logging\nprint(logging.root.handlers, logging.root.level)"
    assert run("-c", program, cwd=folder / "out")[1] == "[] 30\n"


@pytest.mark.parametrize(
    ("pretence", "message"),
    [
        ("sys.version_info = (3, 9, 18)", "Python 3.10 or newer, and this is 3.9.18."),
        (
            "sys.modules['paddle'] = types.SimpleNamespace(__version__='3.2.2')",
            "Paddle 3.3.0 or newer, and this is 3.2.2: pip install paddlepaddle==3.3.1.",
        ),
    ],
)
def test_an_old_release_gets_one_line(folder, pretence, message):
    program = f"import sys, types\n{pretence}\nimport paddle_shims"
    assert run("-c", program, cwd=folder / "out") == (1, "", f"ImportError: paddle_shims needs {message}\n")


def test_the_check_compiles_on_python_3_9(folder):
    for name in ("__init__.py", "_startup.py"):
        assert ast.parse((folder / "out/paddle_shims" / name).read_bytes(), feature_version=(3, 9)).body


def test_a_newer_paddle_gets_one_warning(folder):
    program = (
        "import warnings, paddle\npaddle.__version__ = '3.4.0'\nwith warnings.catch_warnings(record=True) as seen:\n"
    )
    program += "    import paddle_shims\nprint(*(warning.message for warning in seen), sep='|')"
    assert (
        run("-c", program, cwd=folder / "out")[1] == "paddle_shims is tested up to Paddle 3.3.1, and this is 3.4.0.\n"
    )


@pytest.mark.parametrize("setting", ["gc.enable()", "gc.disable()", "gc.freeze()"])
def test_the_collector_rests_during_the_import_and_is_left_as_it_was(folder, setting):
    state = "(gc.isenabled(), gc.get_freeze_count() > 0, gc.get_stats()[2]['collections'])"
    program = f"import gc\n{setting}\nbefore = {state}\nimport paddle_shims\nprint({state} == before)"
    assert run("-c", program, cwd=folder / "out")[1] == "True\n"


def test_the_bytecode_translator_is_not_loaded(folder):
    program = "import paddle_shims, sys\nprint('paddle.jit.sot' in sys.modules)"
    assert run("-c", program, cwd=folder / "out")[1] == "False\n"
