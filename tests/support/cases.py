"""Per-API tests as a table: `test_api = table(case("torch.cat", "torch.cat([floats(2), floats(3)])"), ...)`.

The last expression of a case, or else its variable `result`, is compared in every argument form, with the
gradients that it sends to the samples. Cases see `torch`, `nn`, `F`, `np` and the helpers of `samples.py`.
"""

import ast
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from torch2paddle.verify import APIBase

BOTH_SIDES = Path(__file__).with_name("both_sides")
PRELUDE = """\
import numpy as np
import torch
import torch.nn.functional as F
from samples import array, bools, floats, gradients, ints, leaf, seeded, start
from torch import nn
start()
"""


class Case(NamedTuple):
    api: str
    code: str
    grad: bool
    options: dict

    def program(self):
        code = textwrap.dedent(self.code).strip("\n")
        last = ast.parse(code).body[-1]
        if isinstance(last, ast.Expr):
            lines = code.split("\n")
            line = lines[last.lineno - 1]
            lines[last.lineno - 1] = f"{line[: last.col_offset]}result = {line[last.col_offset :]}"
            code = "\n".join(lines)
        return f"{PRELUDE}{code}\n" + "grads = gradients(result)\n" * self.grad

    def run(self, plain_output=False):
        api = APIBase(self.api, path=[BOTH_SIDES], plain_output=plain_output)
        return api.run(self.program(), ["result", "grads"] if self.grad else ["result"], **self.options)


def case(api, code, *, grad=True, **options):
    """`options` are those of `APIBase.run`. `grad=False` leaves out the backward pass."""
    return Case(api, code, grad, options)


def table(*cases):
    """A test function that runs each case. The rules that it covers are read from its `cases`."""

    @pytest.mark.parametrize("entry", cases, ids=[entry.api for entry in cases])
    def test(entry):
        assert entry.run()

    test.cases = cases
    return test


def function_and_method(name, receiver, arguments="", **options):
    """The cases `torch.name(receiver, arguments)` and `receiver.name(arguments)`."""
    method = {**options, "plain": f".{name}"} if "plain" in options else options
    return (
        case(f"torch.{name}", f"torch.{name}({', '.join(filter(None, [receiver, arguments]))})", **options),
        case(f"torch.Tensor.{name}", f"{receiver}.{name}({arguments})", **method),
    )


def plain_table(*cases):
    """As `table`, for the output of --plain. The rules that it covers are read from its `plain_cases`."""

    @pytest.mark.parametrize("entry", cases, ids=[entry.api for entry in cases])
    def test(entry):
        assert entry.run(plain_output=True)

    test.plain_cases = cases
    return test
