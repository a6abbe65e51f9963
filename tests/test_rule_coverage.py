"""Every rule runs in every argument form, and every shim that has a namesake in Paddle shows the need for it."""

import pytest
from support.coverage import (
    EXEMPTIONS,
    NEEDED,
    matching,
    need,
    not_in_all_forms,
    reason,
    run_in_all_forms,
    shims_with_a_namesake,
)

PARTS = 8


@pytest.mark.parametrize(
    "rule", [rule for rule in not_in_all_forms() if not reason("forms", rule)], ids=lambda rule: rule.name
)
def test_a_rule_whose_cases_run_only_as_written_agrees_in_all_forms(rule):
    assert run_in_all_forms(rule), "give it a case with a call, or a reason in tests/apis/exemptions.json"


@pytest.mark.parametrize("part", range(PARTS))
def test_paddles_own_name_falls_short_unless_there_is_a_reason(part):
    rules = shims_with_a_namesake()[part::PARTS]
    assert rules and [rule.name for rule in rules if not reason("need", rule) and need(rule) != NEEDED] == []


def test_paddle_compat_falls_short_too():
    rules = shims_with_a_namesake("paddle.compat")
    assert rules and [rule.name for rule in rules if need(rule, "paddle.compat") != NEEDED] == []


@pytest.mark.parametrize(("topic", "find"), [("forms", not_in_all_forms), ("need", shims_with_a_namesake)])
def test_no_exemption_is_idle(topic, find):
    patterns = [pattern for names in EXEMPTIONS[topic].values() for pattern in names]
    assert [pattern for pattern in patterns if not matching([pattern], find())] == []
