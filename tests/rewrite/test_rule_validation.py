import json

import pytest
from torch2paddle import RuleError, convert_source

GOOD = {"signature": "input, dim=0", "target": "paddle.own", "rename": {"dim": "axis"}}


def convert(tmp_path, rule):
    path = tmp_path / "own.json"
    path.write_text(json.dumps({"version": 1, "rules": {"torch.own": rule}}))
    return convert_source("import torch\ntorch.own(x, dim=1)\n", rules=[path]).code


def test_a_users_rule_applies(tmp_path):
    assert convert(tmp_path, GOOD).endswith("paddle.own(x, axis=1)\n")


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"target": "paddle own"}, "target"),
        ({"signature": "input,, dim"}, "signature"),
        ({"rename": {"size": "shape"}}, "rename"),
        ({"defaults": {"dim": "1 +"}}, "defaults"),
        ({"when": {"dim": [0]}}, "when"),
        ({"shim": True}, "why"),
        ({"target": None, "template": "paddle.own(input)"}, "template"),
    ],
)
def test_a_fault_names_the_file_the_rule_and_the_field(tmp_path, change, field):
    with pytest.raises(RuleError, match=f'own.json: rule "torch.own", field "{field}'):
        convert(tmp_path, {key: value for key, value in (GOOD | change).items() if value is not None})
