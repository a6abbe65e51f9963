"""Refusals, failures and interruptions leave an environment as it was."""

import pytest
from support.installing import Target, make_wheel, start_install
from support.projects import command

# Stops the run once the old files are gone and some of the new ones are in.
MIDWAY = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it for a job in the background
rename = os.rename
def stopping(source, destination):
    rename(source, destination)
    if str(destination).endswith("kept/added.py"):
        os.rename = rename
        {action}
os.rename = stopping
"""


@pytest.fixture(scope="module")
def used(index, tmp_path_factory):
    """An environment with the first release of a library, whose second one is to be had."""
    files = {"kept/__init__.py": "import torch", "{info}/entry_points.txt": "[console_scripts]\nkept = kept:main"}
    make_wheel(index, "kept", "1.0", files={**files, "kept/gone/a.py": ""})
    make_wheel(index, "kept", "2.0", ["added"], {**files, "kept/added.py": ""})
    make_wheel(index, "added")
    target = Target(tmp_path_factory.mktemp("used") / "target")
    assert target.install("kept==1.0").status == 0
    return target


@pytest.mark.parametrize(
    ("action", "status"),
    [
        ("raise OSError(28, 'No space left on device')", 1),
        ("signal.raise_signal(2)", 130),
        ("signal.raise_signal(15)", 143),
    ],
    ids=["error", "SIGINT", "SIGTERM"],
)
def test_a_run_that_stops_midway_is_undone(used, action, status):
    before = used.state()
    assert start_install(used, "kept==2.0", "added", before=MIDWAY.format(action=action)).returncode == status
    assert used.state() == before


def test_a_killed_run_is_undone_by_the_next(used):
    before = used.state()
    assert start_install(used, "kept==2.0", "added", before=MIDWAY.format(action="os._exit(9)")).returncode == 9
    assert used.state() != before
    ran = used.install("no-such-library")
    assert ran.status == 1
    assert "No matching distribution found for no-such-library" in ran.err
    assert used.state() == before


def test_a_wheel_cannot_write_outside(used, tmp_path):
    before = used.state()
    ran = used.install(make_wheel(tmp_path, "escaping", files={"../escaped.py": "import torch"}))
    assert "../escaped.py would lie outside" in ran.err
    assert used.state() == before


def test_an_environment_with_torch_is_refused_unless_forced(index, target):
    make_wheel(index, "beside")
    (target.site / "torch.py").touch()
    before = target.state()
    ran = target.install("beside")
    assert ran.status == 2
    assert "has torch" in ran.err
    assert target.state() == before
    assert target.install("beside", "--force").status == 0
    assert "beside" in target.versions()


@pytest.mark.parametrize(
    ("python", "cause"), [("no-such-python", "no such Python"), ("true", "does not run as Python")]
)
def test_a_wrong_interpreter(python, cause):
    ran = command("install", "--python", python, "a")
    assert ran.status == 2
    assert cause in ran.err
