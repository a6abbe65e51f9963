"""Every case of tests/apis under --plain, with no patch loaded: `python benchmarks/plain_sweep.py [PATTERN]`.

Those cases look for the corners in which Paddle differs. It needs the extra `test`.
"""

from __future__ import annotations

import argparse
import fnmatch
import importlib
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from torch2paddle import convert_source
from torch2paddle.rules.ruleset import builtin_rules

AGREES, SHIMS, RAISES, DIFFERS = "agrees", "keeps the shims", "raises", "differs"


def verdict(case: Any) -> tuple[str, str]:
    notes = convert_source(case.program(), plain=True).notes
    options = {key: value for key, value in case.options.items() if key not in ("plain", "expect_code")}
    if any(note.code == "T304" and "Random" in note.message for note in notes) and "seeded(" not in case.code:
        options["check_values"] = False
    try:
        case._replace(options={**options, "forms": False, "timeout": 20}).run(plain_output=True)
    except AssertionError as failure:
        head, _, rest = str(failure).partition("\n    import numpy")
        if "needs the shims" in head or "'paddle_shims'" in head:  # or the case's own imports do
            return SHIMS, ""
        return RAISES if "fails on Paddle" in head else DIFFERS, " ".join(head.split())[-200:]
    return AGREES, ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="*", help="only the rules that match, such as 'torch.nn.*'")
    pattern, counts = parser.parse_args().pattern, Counter[str]()
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    cases_of = importlib.import_module("support.coverage").cases_of
    for rule in (rule for rule in builtin_rules() if fnmatch.fnmatch(rule.name, pattern)):
        cases = [
            case for case in cases_of(rule) if {"expect_mark", "expect_error", "isolated"}.isdisjoint(case.options)
        ]
        for number, case in enumerate(cases):
            found, detail = verdict(case)
            counts[found] += 1
            if found != SHIMS:
                print(found, rule.name, number, " ".join(case.code.split())[:200], detail, sep="\t", flush=True)
    print(*(f"{count:5} {name}" for name, count in counts.most_common()), sep="\n")


if __name__ == "__main__":
    main()
