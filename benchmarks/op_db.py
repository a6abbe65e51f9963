"""Feed torch's own operator samples through the converter: `python benchmarks/op_db.py [PATTERN...]`.

Each public operator of `op_db` is called as a function, as a method and in place, on its float32, int64 and bool
samples. Values, shapes, dtypes, gradient flags and gradients are compared. Each call must also free its graph, and
report a result that shows the memory of an input. With `--device`, each result and gradient must also lie where
torch would put it. An operator gets its worst verdict:

  pass    every call agrees with torch
  marked  the converter marked a call
  raises  a converted call raised
  crash   Paddle's process died or hung
  wrong   a converted call ran, unmarked, to another result

With `--derivatives`, the float64 and complex128 samples are differentiated twice wherever torch can. Elementwise
operators, activations, products, reductions and norms are differentiated four times. `raises` then means the error
that names the operator and its line; any other counts as a crash.

The run fails unless the verdicts are those of op_sweep/expected_failures.json, or for `--derivatives` of
op_sweep/expected_derivative_failures.json; an unexpected pass fails too.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from op_sweep.calls import DERIVATIVE_DTYPES, DTYPES, calls_of, derivative_calls_of, public_operators
from op_sweep.judging import VERDICTS, Finding, Judge
from op_sweep.variations import VARIATIONS

EXPECTED_FAILURES = Path(__file__).with_name("op_sweep") / "expected_failures.json"
EXPECTED_DERIVATIVE_FAILURES = EXPECTED_FAILURES.with_name("expected_derivative_failures.json")


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="operator names, such as add or 'linalg.*'")
    parser.add_argument("--operators", type=int, metavar="N", help="only a seeded choice of N operators")
    parser.add_argument("--samples", type=int, metavar="N", help="only a seeded choice of N samples for each dtype")
    parser.add_argument("--dtypes", nargs="+", metavar="DTYPE", help="other dtypes, such as complex64")
    parser.add_argument("--derivatives", action="store_true", help="compare higher derivatives")
    parser.add_argument("--vary", nargs="+", choices=VARIATIONS, help="change the samples in these ways")
    parser.add_argument("--device", choices=("gpu", "npu"), help="run on card 1 of the simulated accelerator")
    parser.add_argument("--show", type=int, default=1, metavar="N", help="failing calls to print for each operator")
    parser.add_argument("--known", action="store_true", help="print the expected failures too")
    return parser.parse_args(arguments)


def report(name: str, verdict: str, expected: str, findings: list[Finding], most: int) -> None:
    failures = sorted((f for f in findings if f.verdict != "pass"), key=lambda f: -VERDICTS.index(f.verdict))
    surprise = "" if verdict == expected else f", expected {expected}"
    print(f"{name}: {verdict} ({len(failures)} of {len(findings)} calls{surprise})")
    # Calls that fail in different ways come first.
    kinds = {(f.verdict, "".join(filter(str.isalpha, f.detail))[:40]): f for f in reversed(failures)}
    for finding in sorted(kinds.values(), key=lambda f: -VERDICTS.index(f.verdict))[:most]:
        print(f"    {finding.verdict}: {finding.call}: {finding.detail}", flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_arguments(arguments)
    warnings.simplefilter("ignore")
    on_file = EXPECTED_DERIVATIVE_FAILURES if options.derivatives else EXPECTED_FAILURES
    calls_from, dtypes = (derivative_calls_of, DERIVATIVE_DTYPES) if options.derivatives else (calls_of, DTYPES)
    expected = {name: entry["verdict"] for name, entry in json.loads(on_file.read_bytes()).items()}
    operators = public_operators()
    names = [name for name in sorted(operators) if any(fnmatchcase(name, p) for p in options.patterns or ["*"])]
    if not names:
        sys.exit(f"no public operator of op_db matches {' '.join(options.patterns)}")
    if options.operators:
        names = sorted(random.Random(0).sample(names, min(options.operators, len(names))))
    verdicts, surprises, calls = Counter[str](), sorted(expected.keys() - operators.keys()), 0
    judge = Judge(options.device)
    for name in names:
        chosen = [
            call for info in operators[name] for call in calls_from(info, options.samples, options.dtypes or dtypes)
        ]
        if options.vary:
            chosen = [varied for way in options.vary for call in chosen for varied in VARIATIONS[way](call)]
        findings = judge.findings(name, chosen)
        if not findings:
            continue  # it has no sample that torch runs on a CPU in these dtypes
        verdict, wanted = max((f.verdict for f in findings), key=VERDICTS.index), expected.get(name, "pass")
        verdicts[verdict] += 1
        calls += len(findings)
        # A choice of samples may miss those that fail.
        is_surprise = VERDICTS.index(verdict) > VERDICTS.index(wanted) if options.samples else verdict != wanted
        surprises += [name] * is_surprise
        if is_surprise or (options.known and verdict != "pass"):
            report(name, verdict, wanted, findings, options.show)
    judge.close()
    total = verdicts.total()
    shares = (f"{verdict} {verdicts[verdict]} ({verdicts[verdict] / max(total, 1):.1%})" for verdict in VERDICTS)
    print(f"{total} operators, {calls} calls: {', '.join(shares)}")
    if surprises:
        print(f"not as {on_file.name} says: {' '.join(surprises)}")
    return int(bool(surprises))


if __name__ == "__main__":
    sys.exit(main())
