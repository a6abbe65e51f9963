"""`except RuntimeError` catches a failing operator, and nothing more than it did."""

import pytest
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
