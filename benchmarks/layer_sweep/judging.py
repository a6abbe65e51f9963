"""Convert the samples of a layer, run them on both frameworks, and say what became of each."""

from __future__ import annotations

import pickle
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from torch2paddle.project.convert import convert_text
from torch2paddle.verify.bench import Bench
from torch2paddle.verify.compare import SINGLE_PRECISION, Comparison
from torch2paddle.verify.runner import Outcome, Runner

from .samples import Sample

BOTH_SIDES = Path(__file__).with_name("both_sides")
HELPERS = BOTH_SIDES.parents[2] / "tests/support/both_sides"
VERDICTS = ("pass", "rounding", "marked", "raises", "crash", "wrong")  # from best to worst
TIMEOUT = 300
_IMPORTS = ["import torch", "import layer_trials"]


class Finding(NamedTuple):
    verdict: str
    sample: Sample
    detail: str = ""


class Judge:
    def __init__(self) -> None:
        self.bench = Bench((), (BOTH_SIDES, HELPERS))
        self._folder = tempfile.TemporaryDirectory(prefix="module-db-")
        self._samples = Path(self._folder.name, "samples.pickle")
        self.bench.start()

    def close(self) -> None:
        self.bench.close()
        self._folder.cleanup()

    def findings(self, samples: list[Sample]) -> list[Finding]:
        """One for each sample. Raises if torch refuses any, as the sweep itself is then at fault."""
        found = self._compared(samples, Comparison())
        if not (wrong := [finding for finding in found if finding.verdict == "wrong"]):
            return found
        again = self._compared([finding.sample.in_float64() for finding in wrong], Comparison(True, *SINGLE_PRECISION))
        rounded = {id(first) for first, second in zip(wrong, again, strict=True) if second.verdict == "pass"}
        return [finding._replace(verdict="rounding") if id(finding) in rounded else finding for finding in found]

    def _compared(self, samples: list[Sample], comparison: Comparison) -> list[Finding]:
        numbers = {text: number for number, text in enumerate(dict.fromkeys(s.definition for s in samples))}
        ending = f"results = layer_trials.attempt_all(globals(), {str(self._samples)!r})\n"
        program = "\n".join([*_IMPORTS, *(f"def build_{number}{text}" for text, number in numbers.items()), ending])
        conversion = convert_text(program, self.bench.rules)
        marks = {mark.line - len(_IMPORTS) - 1: mark.message for mark in conversion.diagnostics}
        found = [Finding("marked", s, marks[numbers[s.definition]]) for s in samples if numbers[s.definition] in marks]
        unmarked = [sample for sample in samples if numbers[sample.definition] not in marks]
        self._samples.write_bytes(
            pickle.dumps([(f"build_{numbers[s.definition]}", s.inputs, s.dtype, s.mode) for s in unmarked])
        )
        reference, outcome = _run(self.bench.torch, program), _run(self.bench.paddle, conversion.code)
        if reference.status != "values":
            raise RuntimeError(f"the program fails on torch: {reference.content}")
        if outcome.status != "values":
            verdict = "crash" if outcome.status == "died" else "raises"
            return found + [Finding(verdict, s, outcome.content.strip().splitlines()[-1]) for s in unmarked]
        results = zip(unmarked, reference.content["results"], outcome.content["results"], strict=True)
        return found + [
            _finding(sample, dict(wanted["items"]), dict(got["items"]), comparison) for sample, wanted, got in results
        ]


def _run(runner: Runner, program: str) -> Outcome:
    return runner.run(program, ["results"], TIMEOUT)


def _finding(sample: Sample, wanted: dict[str, Any], got: dict[str, Any], comparison: Comparison) -> Finding:
    if "error" in wanted:
        raise RuntimeError(f"torch refuses {sample}: {wanted['error']}")
    if "error" in got:
        return Finding("raises", sample, got["error"])
    difference = next(filter(None, (comparison.difference(wanted[part], got[part], part) for part in wanted)), None)
    return Finding("wrong", sample, difference) if difference else Finding("pass", sample)
