"""Running a converted snippet beside an accelerator: the simulated one, or with `REAL_ACCELERATOR=1` the machine's."""

import atexit
import os
import shutil
import tempfile
import textwrap
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from torch2paddle.project.convert import convert_text
from torch2paddle.project.placement import OPTIONAL_PACKAGES, write_shims
from torch2paddle.report.results import ShimNeeds
from torch2paddle.rules.model import TENSOR
from torch2paddle.rules.ruleset import load_rules
from torch2paddle.verify.runner import Runner

from .accelerator import simulator
from .cases import BOTH_SIDES, case

IS_REAL = os.environ.get("REAL_ACCELERATOR") == "1"
KINDS = ("real",) if IS_REAL else simulator.KINDS
every_make = pytest.mark.parametrize("kind", KINDS)
simulated_only = pytest.mark.skipif(IS_REAL, reason="needs the simulator")
_PRELUDE = 'last = torch.device("cuda", torch.cuda.device_count() - 1)\n'


def environment(kind):
    if kind == "real":
        return {}
    if not shutil.which("g++"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the simulated accelerator needs g++")
    return simulator.environment(kind)


@cache
def _shims():
    folder, rules = Path(tempfile.mkdtemp()), load_rules(())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    write_shims(folder, rules, ShimNeeds(OPTIONAL_PACKAGES, frozenset({*rules.namespaces, TENSOR})))
    return folder, rules


@cache
def _runner(kind):
    runner = Runner("paddle", [_shims()[0], BOTH_SIDES.resolve()])
    atexit.register(runner.close)
    return runner


def on_card(kind, code):
    """The snippet's last expression. It knows the device `last`, which with two cards is not the current one."""
    conversion = convert_text(case("", _PRELUDE + textwrap.dedent(code), grad=False).program(), _shims()[1])
    assert not conversion.diagnostics, conversion.code
    with mock.patch.dict(os.environ, environment(kind)):
        outcome = _runner(kind).run(conversion.code, ["result"], 180)
    assert outcome.status == "values", outcome.content
    return outcome.content["result"]
