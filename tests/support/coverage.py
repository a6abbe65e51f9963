"""What the tables of tests/apis show of each rule: that it runs in every argument form, and that its shim is needed.

A rule of which they cannot show it has its reason in tests/apis/exemptions.json.
"""

import ast
import fnmatch
import importlib
import json
import textwrap
from collections import defaultdict
from functools import cache
from pathlib import Path

from torch2paddle.rules.model import TENSOR
from torch2paddle.rules.ruleset import builtin_rules
from torch2paddle.verify import unpatched
from torch2paddle.verify.forms import Program

from .sides import on_paddle

TESTS = Path(__file__).parents[1]
RULES = builtin_rules()
CONVERTED = [rule for rule in RULES if rule.kind not in ("namespace", "library") and not rule.unsupported]
EXEMPTIONS = json.loads((TESTS / "apis/exemptions.json").read_text(encoding="utf-8"))
NEEDED, AGREES, UNTRIED = "Paddle falls short", "Paddle agrees", "no case can tell"


@cache
def _cases():
    found = defaultdict(list)
    for path in sorted((TESTS / "apis").rglob("test_*.py")):
        module = importlib.import_module(".".join(path.relative_to(TESTS).with_suffix("").parts))
        for case in (case for value in vars(module).values() for case in getattr(value, "cases", ())):
            if {"expect_mark", "expect_error"}.isdisjoint(case.options):
                found[RULES.get(case.api)].append(case)
    return found


def cases_of(rule):
    """Those that compare results."""
    return _cases().get(rule, [])


def reason(topic, rule):
    """Why a rule is exempt under a topic of the file; None if it is not."""
    listed = (why for why, names in EXEMPTIONS[topic].items() if matching(names, [rule]))
    return next(listed, "It needs a GPU." if rule.gpu else None)


def matching(patterns, rules):
    return [rule for rule in rules if any(fnmatch.fnmatchcase(rule.name, pattern) for pattern in patterns)]


def has_forms(rule, case):
    """Whether a case holds a call that the harness can write in other ways."""
    return bool(Program(case.program(), rule, RULES).bindings())


@cache
def not_in_all_forms():
    """The rules that take arguments, and that no case runs in every form."""
    return [
        rule
        for rule in CONVERTED
        if any(signature.names for signature in rule.signatures)
        and not any(case.options.get("forms", True) and has_forms(rule, case) for case in cases_of(rule))
    ]


def run_in_all_forms(rule):
    """The names of the forms, by the first case that has any. None if there is no such case."""
    case = next((case for case in cases_of(rule) if has_forms(rule, case)), None)
    return case and case._replace(options={**case.options, "forms": True}).run()


def namesake(rule, root="paddle"):
    """What Paddle would call it."""
    if rule.owner == TENSOR:
        return f".{rule.leaf}" if root == "paddle" else None
    top, _, rest = rule.name.partition(".")
    return {"torch": f"{root}.{rest}", "torchvision": f"{root}.vision.{rest}"}.get(top)


@cache
def shims_with_a_namesake(root="paddle"):
    named = {rule: target for rule in CONVERTED if rule.shim and (target := namesake(rule, root))}
    has = f"import runpy, torch\nhas = runpy.run_path({unpatched.__file__!r})['has']\n"
    present = on_paddle(f"{has}[has(target) for target in {list(named.values())}]")
    return [rule for rule, is_present in zip(named, present, strict=True) if is_present]


def need(rule, root="paddle"):
    """Whether Paddle's own name falls short of torch in some case. A method also takes those of its function."""
    shown = [case.options["plain"] for case in cases_of(rule) if case.options.get("plain")]
    if any(target.startswith("paddle.compat.") == (root == "paddle.compat") for target in shown):
        return NEEDED  # as that test asserts
    verdict = UNTRIED
    for case in (*cases_of(rule), *_as_method(rule)):
        if not case.options.get("isolated"):
            try:
                case._replace(options={**case.options, "forms": False, "plain": namesake(rule, root)}).run()
                return NEEDED
            except AssertionError as failure:
                if "agrees with torch here" in str(failure):
                    verdict = AGREES
                elif not any(sign in str(failure) for sign in ("is never called", "fails on torch", "does not use")):
                    raise
    return verdict


def _as_method(rule):
    function = RULES.get(f"torch.{rule.leaf}") if rule.owner == TENSOR and rule.kind == "method" else None
    for case in sorted(cases_of(function) if function else (), key=lambda case: "plain" not in case.options):
        tree = ast.parse(textwrap.dedent(case.code))
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            if call.args and ast.unparse(call.func) == function.name and not isinstance(call.args[0], ast.Starred):
                call.func = ast.Attribute(call.args.pop(0), rule.leaf, ast.Load())
        yield case._replace(api=rule.name, code=ast.unparse(tree))
