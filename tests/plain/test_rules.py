"""What holds for every rule under --plain."""

import ast
import importlib
from functools import cache
from pathlib import Path

import pytest
from torch2paddle import convert_source
from torch2paddle.plain import classes
from torch2paddle.plain.helper_library import definitions
from torch2paddle.plain.model import plain_of
from torch2paddle.rules.ruleset import builtin_rules

TESTS = Path(__file__).parents[1]
RULES = builtin_rules()


def _cases(folder, attribute):
    paths = [path for path in sorted((TESTS / folder).rglob("test_*.py")) if path != Path(__file__)]
    modules = [importlib.import_module(".".join(path.relative_to(TESTS).with_suffix("").parts)) for path in paths]
    return [case for module in modules for value in vars(module).values() for case in getattr(value, attribute, ())]


@cache
def own_cases():
    return _cases("plain", "plain_cases")


@cache
def borrowed_cases():
    """For a rule that keeps its usual translations, the first of its usual cases that needs no shims."""
    wanted = {rule for rule in RULES if rule.plain is True and not rule.gpu} - {RULES.get(c.api) for c in own_cases()}
    found = dict.fromkeys(sorted(wanted, key=lambda rule: rule.name))
    for case in _cases("apis", "cases"):
        if (rule := RULES.get(case.api)) in wanted and not found[rule] and not case.options.keys() & {"expect_error"}:
            found[rule] = None if "paddle_shims" in convert_source(case.program(), plain=True).code else case
    return found


@pytest.mark.parametrize("name", [rule.name for rule in RULES if rule.plain is True and not rule.gpu])
def test_a_kept_translation_needs_no_patch(name):
    if (rule := RULES.get(name)) not in borrowed_cases():
        assert any(RULES.get(case.api) is rule for case in own_cases())
        return
    case = borrowed_cases()[rule]
    options = {key: value for key, value in case.options.items() if key not in ("plain", "expect_code")}
    assert case._replace(options=options).run(plain_output=True)


def test_every_plain_translation_has_a_case(monkeypatch):
    used = set()
    monkeypatch.setattr(classes, "note_form", lambda context, rule, form: used.add(form))
    for case in own_cases():
        convert_source(case.program(), plain=True)
    rules = [rule for rule in RULES if isinstance(rule.plain, dict) and rule.kind in ("function", "class", "method")]
    missed = [
        (rule.name, index) for rule in rules for index, form in enumerate(plain_of(rule).forms) if form not in used
    ]
    assert missed == []


@pytest.mark.parametrize("name", definitions())
def test_a_helper_names_only_paddle_and_other_helpers(name):
    tree = ast.parse(definitions()[name])
    bound = {
        getattr(node, "arg", None) or getattr(node, "asname", None) or getattr(node, "name", None)
        for node in ast.walk(tree)
    }
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    free = {node.id for node in names} - {node.id for node in names if isinstance(node.ctx, ast.Store)} - bound
    assert free - {"paddle", *definitions(), *dir(importlib.import_module("builtins"))} == set()
