"""Convert the calls of an operator, run them on both frameworks, and say what became of each."""

from __future__ import annotations

import os
import pickle
import re
import runpy
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from torch2paddle.project.convert import convert_text
from torch2paddle.verify.bench import Bench
from torch2paddle.verify.compare import SINGLE_PRECISION, Comparison

from .calls import Call

BOTH_SIDES = Path(__file__).with_name("both_sides")
HELPERS = BOTH_SIDES.parents[2] / "tests/support/both_sides"
VERDICTS = ("pass", "marked", "raises", "crash", "wrong")  # from best to worst
TIMEOUT = 120
DERIVATIVE_TOLERANCE = 1e-6  # relative to the largest element
_DOUBLED = {"float32": "float64", "complex64": "complex128"}
_HIGHER_GRADIENTS = "def gradients(y, xs): return torch.autograd.grad(y, xs, create_graph=True, allow_unused=True)"
_NAMES_ITS_PLACE = re.compile(r"NotImplementedError: `\w+` at .*, line \d+")

# Results of which all but the numbers is compared: uninitialised ones, and vectors whose signs are free.
_ARBITRARY = """
    empty empty_like empty_permuted empty_strided new_empty new_empty_strided resize_ resize_as_ pca_lowrank svd_lowrank
"""
_RANDOM = """
    bernoulli cauchy exponential geometric log_normal multinomial normal rand_like randint randint_like randn randn_like
    uniform nn.functional.rrelu
"""
# Parts of these decompositions are free.
_UP_TO_SIGN = ("svd", "linalg.svd", "linalg.eig", "linalg.eigh")
# Any one of equal elements may be named. The number is the position of `dim` among the arguments.
_TIED = {"argsort": 1, "kthvalue": 2, "median": 1, "mode": 1, "nanmedian": 1, "sort": 1, "topk": 2}


@dataclass(frozen=True)
class Finding:
    verdict: str
    call: Call
    detail: str = ""


class Judge:
    def __init__(self, device: str | None = None) -> None:
        self.bench = Bench((), (BOTH_SIDES, HELPERS))
        self._folder = tempfile.TemporaryDirectory(prefix="op-db-")
        self._samples = Path(self._folder.name, "samples.pickle")
        self.bench.torch.start()
        if device:
            os.environ.update(runpy.run_path(str(HELPERS.parent / "accelerator/simulator.py"))["environment"](device))
        self.bench.start()

    def close(self) -> None:
        self.bench.close()
        self._folder.cleanup()

    def findings(self, name: str, calls: list[Call]) -> list[Finding]:
        """One for each call that torch accepts, up to the first that kills Paddle's process."""
        found = self._compared(name, [_in_float64(c) if c.order > 1 else c for c in calls], Comparison())
        # Two right algorithms can round an ill-conditioned float32 problem differently, but not one in float64.
        doubtful = [index for index, finding in enumerate(found) if finding.verdict == "close"]
        doubles = [_in_float64(found[index].call) for index in doubtful]
        again = self._compared(name, doubles, Comparison(True, *SINGLE_PRECISION))
        agreeing = {id(finding.call) for finding in again if finding.verdict == "pass"}
        for index, double in zip(doubtful, doubles, strict=True):
            found[index] = replace(found[index], verdict="pass" if id(double) in agreeing else "wrong")
        return found

    def _progress(self, calls: list[Any]) -> int:
        """The place of the call at which the last run ended."""
        return min(self._samples.with_suffix(".progress").stat().st_size, len(calls) - 1)

    def _compared(self, name: str, calls: list[Call], comparison: Comparison) -> list[Finding]:
        if not calls:
            return []
        definitions = list(dict.fromkeys(_definition(name, call) for call in calls))
        numbers = {definition: number for number, definition in enumerate(definitions)}
        lines = [f"def call_{number}{definition}" for definition, number in numbers.items()]
        ending = f"results = op_trials.attempt_all(globals(), {str(self._samples)!r})\n"
        has_higher = any(call.order > 1 for call in calls)
        program = "\n".join(["import torch", "import op_trials", *lines, _HIGHER_GRADIENTS * has_higher, ending])
        conversion = convert_text(program, self.bench.rules)
        marks = {diagnostic.line - 3: diagnostic.message for diagnostic in conversion.diagnostics}

        def run(runner: Any, code: str, chosen: list[Call]) -> Any:
            self._samples.write_bytes(
                pickle.dumps(
                    [(f"call_{numbers[_definition(name, c)]}", c.inputs, c.is_strided, c.order) for c in chosen]
                )
            )
            return runner.run(code, ["results"], TIMEOUT)

        reference = run(self.bench.torch, program, calls)
        if reference.status == "died":  # torch's LAPACK does, on some matrices that are not finite
            place = self._progress(calls)
            return self._compared(name, calls[:place] + calls[place + 1 :], comparison)
        if reference.status != "values":
            raise RuntimeError(f"the program for {name} fails on torch: {reference.content}")
        accepted = [pair for pair in zip(calls, _results(reference), strict=True) if _is_accepted(*pair)]
        mark_of = {id(call): marks.get(numbers[_definition(name, call)]) for call, _ in accepted}
        found = [Finding("marked", call, mark) for call, _ in accepted if (mark := mark_of[id(call)])]
        if not (unmarked := [(call, wanted) for call, wanted in accepted if not mark_of[id(call)]]):
            return found
        outcome = run(self.bench.paddle, conversion.code, [call for call, _ in unmarked])
        if outcome.status != "values":
            place = self._progress(unmarked)
            verdict = "crash" if outcome.status == "died" else "raises"
            return [*found, Finding(verdict, unmarked[place][0], outcome.content.strip().splitlines()[-1])]
        pairs = zip(unmarked, _results(outcome), strict=True)
        return found + [_finding(name, call, wanted, got, comparison) for (call, wanted), got in pairs]


def _is_accepted(call: Call, result: dict[str, Any]) -> bool:
    return "error" not in result and (call.order == 1 or len(result.get("gradients", ())) > 1)


def _definition(name: str, call: Call) -> str:
    parameters = (f"t{index}" + ": torch.Tensor" * call.is_annotated for index in range(len(call.inputs)))
    expression = call.expression
    if name in _UP_TO_SIGN:
        expression = f"op_trials.determined({expression}, {name!r})"
    return f"({', '.join(parameters)}): return {expression}"


def _results(outcome: Any) -> list[dict[str, Any]]:
    return [dict(result["items"]) for result in outcome.content["results"]]


def _in_float64(call: Call) -> Call:
    inputs = [(array, _DOUBLED.get(dtype, dtype), tracked) for array, dtype, tracked in call.inputs]
    return replace(call, inputs=inputs, expression=call.expression.replace("torch.float32", "torch.float64"))


def _finding(name: str, call: Call, wanted: dict[str, Any], got: dict[str, Any], comparison: Comparison) -> Finding:
    if "error" in got:
        return Finding("raises", call, got["error"])
    if "fault" in got:
        return Finding("wrong", call, got["fault"])
    if "places" in got and (places := set(got["places"])) - {due := _due_place(call)}:
        return Finding("wrong", call, f"a result lies on {', '.join(sorted(places - {due}))}, not on {due}")
    if name in _ARBITRARY.split() or ("places" in got and _draws(name, call)):
        comparison = replace(comparison, values=False)
    if name in _TIED and not call.keywords.get("stable"):
        wanted, got = ({**side, "output": _elements_named(name, call, side["output"])} for side in (wanted, got))
    for part in ("output", "gradients"):
        if part == "gradients" and part in wanted and _fails_in_backward(call, wanted, got):
            is_clear = call.order == 1 or _NAMES_ITS_PLACE.match(got["backward_error"])
            return Finding("raises" if is_clear else "crash", call, f"in backward, {got['backward_error']}")
        if part == "gradients" and call.order > 1:
            return _finding_of_orders(call, wanted[part], got.get(part, []), comparison.values)
        if part in wanted and (difference := comparison.difference(wanted[part], got.get(part), part)):
            is_close = not replace(comparison, rtol=1e-2, atol=1e-2).difference(wanted[part], got.get(part))
            return Finding("close" if is_close else "wrong", call, difference)
    return Finding("pass", call)


def _fails_in_backward(call: Call, wanted: dict[str, Any], got: dict[str, Any]) -> bool:
    """Before the order at which torch stops."""
    return "backward_error" in got and (call.order == 1 or len(got["gradients"]) < len(wanted["gradients"]))


def _finding_of_orders(call: Call, wanted: list[Any], got: list[Any], compares_values: bool) -> Finding:
    """Elements that are not finite on torch are left out: a pole gives NaN or infinity as the formula is arranged."""
    if len(got) < len(wanted) and all(array.size for array, _, is_tracked in call.inputs if is_tracked):
        return Finding("wrong", call, f"there is no derivative of order {len(got) + 1}")
    for order, pair in enumerate(zip(wanted, got, strict=False), 1):
        for theirs, ours in zip(*pair, strict=True):
            is_finite = np.isfinite(theirs["data"])
            if theirs["data"].shape == ours["data"].shape:
                theirs, ours = ({**side, "data": np.where(is_finite, side["data"], 0)} for side in (theirs, ours))
            scale = max(float(np.abs(theirs["data"]).max(initial=0)), 1.0)
            within = Comparison(compares_values, DERIVATIVE_TOLERANCE, DERIVATIVE_TOLERANCE * scale)
            if difference := within.difference(theirs, ours, f"derivative {order}"):
                return Finding("wrong", call, difference)
    return Finding("pass", call)


def _due_place(call: Call) -> str:
    """The samples were made for a CPU, so those that name a device name that."""
    return "cpu" if "'cpu'" in call.expression or ".cpu(" in call.expression or not call.inputs else "cuda:1"


def _draws(name: str, call: Call) -> bool:
    """On a card such a call has other numbers than torch's."""
    if name.startswith("nn.functional.fractional_max_pool"):
        return "_random_samples" not in call.keywords
    if name == "nn.functional.multi_head_attention_forward":
        return bool(call.arguments[10])
    return name in _RANDOM.split() or "dropout" in name or bool(call.keywords.get("dropout_p"))


def _elements_named(name: str, call: Call, output: Any) -> Any:
    """The output, with the elements that its indices name in place of those."""
    source, position = call.inputs[0][0], _TIED[name]
    indices = output if name == "argsort" else dict(output.get("items", ())).get("indices")
    if indices is None or source.ndim == 0 or source.size == 0:
        return output
    axis = call.keywords.get("dim", call.arguments[position] if len(call.arguments) > position else -1)
    places = indices["data"] if indices["data"].ndim == source.ndim else np.expand_dims(indices["data"], axis)
    named = {**indices, "data": np.take_along_axis(source, places, axis).reshape(indices["data"].shape)}
    return named if name == "argsort" else {**output, "items": [output["items"][0], ("indices", named)]}
