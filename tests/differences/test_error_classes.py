"""`except RuntimeError` catches a failing operator, and nothing more than it did."""

import pytest
from support.cases import case
from torch2paddle import convert_source
from torch2paddle.verify import APIBase

PROGRAM = """
import torch
x = torch.ones(2, 3)
def outcome():
    try:
        {}
    except {}:
        return "caught"
    except ValueError:
        return "passed on"
result = outcome()
assert result == {!r}
"""


@pytest.mark.parametrize("caught", ["RuntimeError", "(KeyError, RuntimeError)"])
@pytest.mark.parametrize(
    ("statement", "outcome"),
    [
        ("x @ x", "caught"),
        ("x.view(4)", "caught"),
        ("torch.stack([x, x[0]])", "caught"),
        ("x.item()", "caught"),
        ("torch.nn.Conv2d(2, 2, 5)(x[None, None])", "caught"),
        ("torch.zeros(2**50)", "caught"),
        ("int(str(x.sum().item()) + 'x')", "passed on"),
    ],
)
def test_the_same_clause_runs(statement, caught, outcome):
    assert APIBase("torch.ones").run(PROGRAM.format(statement, caught, outcome), forms=False)


@pytest.mark.parametrize(
    "statement", ["torch.multiprocessing.set_start_method('spawn')", "net.load_state_dict(state)", "print(1 + 2)"]
)
def test_a_clause_around_no_operator_stays(statement):
    assert "except RuntimeError:" in convert_source(PROGRAM.format(statement, "RuntimeError", "")).code


NAMED_ELSEWHERE = {
    "suppress": "import contextlib\nwith contextlib.suppress(KeyError, RuntimeError):\n    x @ x\n'suppressed'",
    "suppress with a tuple": "from contextlib import suppress\nERRORS = (RuntimeError,)\nwith suppress(*ERRORS):\n"
    "    x @ x\n1",
    "a tuple": "ERRORS = (KeyError, RuntimeError)\ntry:\n    x @ x\nexcept ERRORS:\n    result = 1",
    "an unpacked tuple": "ERRORS = (RuntimeError,)\ntry:\n    x @ x\nexcept (KeyError, *ERRORS):\n    result = 1",
    "a parameter": "def retry(errors):\n    try:\n        x @ x\n    except errors:\n        return 1\n"
    "retry(RuntimeError)",
    "isinstance": "try:\n    x @ x\nexcept Exception as error:\n"
    "    result = isinstance(error, (KeyError, RuntimeError))",
    "isinstance afterwards": "def fail():\n    try:\n        x @ x\n    except Exception as error:\n"
    "        return error\n"
    "isinstance(fail(), RuntimeError), isinstance(ValueError('mine'), RuntimeError), isinstance(3, RuntimeError)",
    "assertRaises": "import unittest\nwith unittest.TestCase().assertRaises(RuntimeError):\n    x @ x\n1",
    "the program's own ValueError passes": "import contextlib\ntry:\n    with contextlib.suppress(RuntimeError):\n"
    "        x @ x.t(), int('no')\nexcept ValueError:\n    result = 1",
    "a tuple without it": "ERRORS = (KeyError,)\ndef f(errors=ERRORS):\n    try:\n        x @ x\n    except errors:\n"
    "        return 1\ntry:\n    f()\nexcept Exception:\n    result = 2",
}


@pytest.mark.parametrize("name", NAMED_ELSEWHERE)
def test_wherever_the_class_is_named(name):
    assert case(name, f"x = floats(2, 3)\n{NAMED_ELSEWHERE[name]}", grad=False).run()
