"""Which shims could retire, and which rules miss argument forms: `python benchmarks/shim_needs.py [PATTERN]`.

Each shim for which Paddle has a name of its own gets the harness's `plain` check on the cases of tests/apis, until one
shows that Paddle's name falls short. It needs the extra `test`.
"""

from __future__ import annotations

import argparse
import fnmatch
import importlib
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from torch2paddle.rules.model import TENSOR, Rule
from torch2paddle.rules.ruleset import builtin_rules

TESTS = Path(__file__).parents[1] / "tests"
NEEDED, ABSENT, AGREES, UNTRIED = "Paddle falls short", "Paddle has no such name", "Paddle agrees", "no case can tell"


def cases_by_rule() -> dict[Rule, list[Any]]:
    sys.path[:0] = [str(TESTS), str(TESTS.parent)]
    found = defaultdict(list)
    for path in sorted((TESTS / "apis").rglob("test_*.py")):
        module = importlib.import_module(".".join(path.relative_to(TESTS).with_suffix("").parts))
        for case in (case for value in vars(module).values() for case in getattr(value, "cases", ())):
            rule = builtin_rules().get(case.api)
            if rule and {"expect_mark", "expect_error", "isolated"}.isdisjoint(case.options):
                found[rule].append(case)
    return found


def namesake(rule: Rule) -> str | None:
    if rule.owner == TENSOR:
        return f".{rule.leaf}"
    top, _, rest = rule.name.partition(".")
    return {"torch": f"paddle.{rest}", "torchvision": f"paddle.vision.{rest}"}.get(top)


def verdict(target: str, cases: list[Any]) -> str:
    found = UNTRIED
    for case in cases:
        try:
            case._replace(options={**case.options, "forms": False, "plain": case.options.get("plain") or target}).run()
        except AssertionError as failure:
            if "is no name of Paddle" in str(failure):
                return ABSENT
            found = AGREES if "agrees with torch here" in str(failure) else found
        else:
            return NEEDED
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pattern", nargs="?", default="*", help="only the rules that match, such as 'torch.linalg.*'")
    pattern, counts = parser.parse_args().pattern, Counter[str]()
    rules = {rule: cases for rule, cases in cases_by_rule().items() if fnmatch.fnmatch(rule.name, pattern)}
    for rule, cases in rules.items():
        if rule.shim and not rule.forms and (target := namesake(rule)):
            counts[found := verdict(target, cases)] += 1
            if found in (AGREES, UNTRIED):
                print(f"{rule.name}: {found}. The rule says: {rule.why}", flush=True)
    for rule, cases in rules.items():
        if any(s.parameters for s in rule.signatures) and all(case.options.get("forms") is False for case in cases):
            counts["only run as written"] += 1
            print(f"{rule.name}: only run as written")
    print(*(f"{count:5} {name}" for name, count in counts.most_common()), sep="\n")


if __name__ == "__main__":
    main()
