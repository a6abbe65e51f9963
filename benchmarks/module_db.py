"""Feed torch's own layer samples through the converter: `python benchmarks/module_db.py [PATTERN...]`.

Each entry of `module_db` is built and called as source, in float32 and float64, and where the mode matters in
training, in eval mode and without gradients. The output, the state after the call, and the gradients of inputs and
parameters are compared, and a call must free its graph. An entry gets its worst verdict:

  pass      every sample agrees with torch
  rounding  one misses its tolerance, but in float64 agrees within that of float32
  marked    the converter marked a sample
  raises    a converted sample raised
  crash     Paddle's process died or hung
  wrong     a converted sample ran, unmarked, to another result

The run fails unless the verdicts are those of layer_sweep/expected_failures.json; an unexpected pass fails too.
"""

from __future__ import annotations

import argparse
import json
import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from layer_sweep.judging import VERDICTS, Finding, Judge
from layer_sweep.samples import entries, samples_of

EXPECTED_FAILURES = Path(__file__).with_name("layer_sweep") / "expected_failures.json"


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="class names, such as LSTM or 'Conv*'")
    parser.add_argument("--samples", type=int, metavar="N", help="only a seeded choice of N for each dtype and mode")
    parser.add_argument("--show", type=int, default=1, metavar="N", help="failing samples to print for each entry")
    return parser.parse_args(arguments)


def report(name: str, verdict: str, findings: list[Finding], most: int) -> None:
    failures = sorted((f for f in findings if f.verdict != "pass"), key=lambda f: -VERDICTS.index(f.verdict))
    print(f"{name}: {verdict} ({len(failures)} of {len(findings)} samples fail)")
    for finding in failures[:most]:
        print(f"    {finding.verdict}: {finding.sample}: {finding.detail}", flush=True)


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_arguments(arguments)
    warnings.simplefilter("ignore")
    expected = {name: entry["verdict"] for name, entry in json.loads(EXPECTED_FAILURES.read_bytes()).items()}
    layers = entries()
    names = [name for name in sorted(layers) if any(fnmatchcase(name, p) for p in options.patterns or ["*"])]
    if not names:
        sys.exit(f"no entry of module_db matches {' '.join(options.patterns)}")
    verdicts, surprises, samples = Counter[str](), sorted(expected.keys() - layers.keys()), 0
    judge = Judge()
    for name in names:
        findings = judge.findings(list(samples_of(layers[name], options.samples)))
        verdict, wanted = max((f.verdict for f in findings), key=VERDICTS.index), expected.get(name, "pass")
        verdicts[verdict] += 1
        samples += len(findings)
        # A choice of samples may miss those that fail.
        is_surprise = VERDICTS.index(verdict) > VERDICTS.index(wanted) if options.samples else verdict != wanted
        surprises += [name] * is_surprise
        if is_surprise or verdict != "pass":
            report(name, verdict, findings, options.show)
    judge.close()
    print(f"{len(names)} entries, {samples} samples: {', '.join(f'{v} {verdicts[v]}' for v in VERDICTS)}")
    if surprises:
        print(f"not as {EXPECTED_FAILURES.name} says: {' '.join(surprises)}")
    return int(bool(surprises))


if __name__ == "__main__":
    sys.exit(main())
