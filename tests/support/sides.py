"""Running a snippet on one framework only, in the processes that the table cases share."""

import atexit
from functools import cache

from torch2paddle.project.convert import convert_text
from torch2paddle.verify.bench import shared_bench
from torch2paddle.verify.compare import Comparison
from torch2paddle.verify.runner import Runner

from .cases import BOTH_SIDES, PRELUDE, case

_PADDLE_PRELUDE = """\
import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn
array = paddle.to_tensor
"""


def _bench():
    return shared_bench((), (BOTH_SIDES.resolve(),), ())


def restart_sides():
    """For what happens only once in a process."""
    _bench().stop()


def _run(side, code, names):
    bench = _bench()
    settings = "".join(f"{name} = {str(value)!r}\n" for name, value in names.items())
    program = settings + case("", code, grad=False).program()
    if side == "paddle":
        conversion = convert_text(program, bench.rules)
        assert not conversion.diagnostics, conversion.code
        program = conversion.code
    outcome = getattr(bench, side).run(program, ["result"], 120)
    assert outcome.status == "values", outcome.content
    return outcome.content["result"]


def on_torch(code, **names):
    """The snippet's last expression. Each of `names` is a variable that holds its value as text."""
    return _run("torch", code, names)


def on_paddle(code, **names):
    """The same for the converted snippet, where torch cannot be imported."""
    return _run("paddle", code, names)


def assert_identical(wanted, got):
    assert (difference := Comparison(True, 0, 0).difference(wanted, got)) is None, difference


@cache
def _unpatched():
    runner = Runner("paddle", [BOTH_SIDES.resolve()])
    atexit.register(runner.close)
    return runner


def on_plain_paddle(code, is_patched=False, is_fresh=False):
    """A snippet of ordinary Paddle code, in a process that has the shims or has never seen them."""
    program = case("", code, grad=False).program().replace(PRELUDE, _PADDLE_PRELUDE)
    runner = _bench().paddle if is_patched else _unpatched()
    if is_fresh:  # patches that an earlier test has loaded stay
        runner.stop()
    outcome = runner.run("import paddle_shims\n" * is_patched + program, ["result"], 120)
    assert outcome.status == "values", outcome.content
    return outcome.content["result"]
