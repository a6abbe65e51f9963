"""Which shims could retire, and which rules miss argument forms: `python benchmarks/shim_needs.py [PATTERN]`.

Each shim for which Paddle, or `paddle.compat`, has a name of its own gets the harness's `plain` check on the cases of
tests/apis, until one shows that this name falls short. A rule whose cases run only as written is run in every form.
What is left is listed with its reason from tests/apis/exemptions.json, and the run fails if something has none.
It needs the extra `test`.
"""

from __future__ import annotations

import argparse
import importlib
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
UNEXPLAINED = "UNEXPLAINED"


def findings(pattern: str, runs_slow: bool) -> Iterator[tuple[str, str, str]]:
    """What was found, the rule's name, and the reason if there has to be one."""
    sys.path[:0] = [str(TESTS), str(TESTS.parent)]
    coverage = importlib.import_module("support.coverage")
    for root in ("paddle", "paddle.compat"):
        for rule in coverage.matching([pattern], coverage.shims_with_a_namesake(root)):
            reason = coverage.reason("need", rule) if root == "paddle" else None
            if not reason and coverage.need(rule, root) == coverage.NEEDED:
                yield f"shims where the name in {root} falls short", rule.name, ""
            else:
                yield f"shims where no test shows the name in {root} to fall short", rule.name, reason or UNEXPLAINED
    for rule in coverage.matching([pattern], coverage.not_in_all_forms()):
        reason = coverage.reason("forms", rule)
        if (not reason or (runs_slow and "--slow" in reason)) and coverage.run_in_all_forms(rule):
            yield "further rules that agree in all forms", rule.name, ""
        else:
            yield "rules that are not run in all forms", rule.name, reason or UNEXPLAINED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="*", help="only the rules that match, such as 'torch.linalg.*'")
    parser.add_argument("--slow", action="store_true", help="also run the forms that take too long for the suite")
    options, counts = parser.parse_args(), Counter[str]()
    for finding, name, reason in findings(options.pattern, options.slow):
        counts.update([finding, *[UNEXPLAINED] * (reason == UNEXPLAINED)])
        if reason:
            print(f"{name}: {reason}", flush=True)
    print(*(f"{count:5} {finding}" for finding, count in counts.items()), sep="\n")
    return int(UNEXPLAINED in counts)


if __name__ == "__main__":
    sys.exit(main())
