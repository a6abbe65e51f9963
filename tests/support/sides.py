"""Running a snippet on one framework only, in the processes that the table cases share."""

from torch2paddle.project.convert import convert_text
from torch2paddle.verify.bench import shared_bench
from torch2paddle.verify.compare import Comparison

from .cases import BOTH_SIDES, case


def _run(side, code, names):
    bench = shared_bench((), (BOTH_SIDES.resolve(),), ())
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
