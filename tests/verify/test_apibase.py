"""The harness must catch a wrong rule, or it proves nothing."""

import json

import pytest
from torch2paddle.verify import APIBase

CODE = "import torch\nx = torch.tensor([[1.0, 2.0], [3.0, 5.0]], requires_grad=True)\nresult = torch.{}"
UNARY = {
    "abs": ("paddle.abs(input) + 0.01", "has the value"),
    "exp": ("paddle.exp(input).astype('float64')", "has dtype float64"),
    "sin": ("paddle.sin(input).unsqueeze(0)", "has the shape"),
    "cos": ("paddle.cos(input).detach()", "has requires_grad False"),
    "tan": ("[paddle.tan(input)]", "is a list, but a tensor"),
    "log": ("paddle.log(input).nothing", "fails on Paddle"),
}
RULES = {
    **{f"torch.{name}": {"signature": "input", "template": template} for name, (template, _) in UNARY.items()},
    "torch.cumsum": {"signature": "input, dim", "target": "paddle.cumsum", "rename": {"dim": "name"}},
    "torch.tril": {"signature": "input, diagonal=0", "target": "paddle.tril", "defaults": {"diagonal": "1"}},
    "torch.unbind": {"signature": "input", "template": "tuple(paddle.unbind(input))", "returns": "tensor"},
    "torch.triu": {"signature": "input, diagonal=0, *, out=None", "target": "paddle.triu", "rename": {"input": "x"}},
}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "own.json"
    path.write_text(json.dumps({"version": 1, "rules": RULES}))
    return lambda name: APIBase(f"torch.{name}", rules=[path])


@pytest.mark.parametrize("name", UNARY)
def test_a_wrong_result_fails(api, name):
    with pytest.raises(AssertionError, match=UNARY[name][1]):
        api(name).run(CODE.format(f"{name}(x)"), ["result"])


def test_every_form_is_generated(api):
    assert api("triu").run(CODE.format("triu(x, 1)"), ["result"]) == [
        "as written",
        "all positional",
        "all keyword",
        "keywords shuffled",
        "mixed",
        "defaults spelled out",
        "defaults omitted",
        "*args",
        "**kwargs",
        "out=",
        "out= resized",
    ]


@pytest.mark.parametrize(
    ("name", "call", "message"),
    [
        ("cumsum", "cumsum(x, 1)", "all keyword"),
        ("tril", "tril(x, -1)", "defaults omitted"),
        ("unbind", "unbind(x)", 'returns "tensor"'),
        ("triu", "tril(x)", "does not use torch.triu"),
        ("triu", "triu(torch.nothing)", "fails on torch"),
        ("triu", "triu(x) if x is not None else torch.nothing", "is marked"),
    ],
)
def test_a_fault_in_one_form_or_in_the_test_fails(api, name, call, message):
    with pytest.raises(AssertionError, match=message):
        api(name).run(CODE.format(call))


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"expect_code": "result = 1"}, "should be"),
        ({"expect_mark": "T101"}, "no T101 mark"),
        ({"expect_error": True}, "no error on torch"),
        ({"plain": "paddle.triu"}, "agrees with torch"),
        ({"plain": "paddle.no_such_thing"}, "is no name of Paddle"),
    ],
)
def test_an_unmet_expectation_fails(api, option, message):
    with pytest.raises(AssertionError, match=message):
        api("triu").run(CODE.format("triu(x)"), **option)


def test_an_expected_mark_passes(api):
    assert APIBase("no API").run(CODE.format("nothing(x)"), expect_mark="T101")


def test_paddle_cannot_import_torch(api):
    with pytest.raises(AssertionError, match="fails on Paddle(.|\n)*ModuleNotFoundError"):
        APIBase("no API").run("result = __import__('to' + 'rch').pi")


@pytest.mark.parametrize(("fault", "message"), [("os.abort()", "died"), ("time.sleep(600)", "ran for more than")])
def test_a_dead_or_hung_process_is_a_failure_and_is_replaced(api, fault, message):
    api("triu").run(CODE.format("triu(x)"), forms=False)
    with pytest.raises(AssertionError, match=message):
        APIBase("no API").run(f"import os, sys, time\nresult = 'paddle' in sys.modules and {fault}", timeout=3)
    assert api("triu").run(CODE.format("triu(x)"), forms=False)


def test_libraries_that_look_for_torch_work_on_the_paddle_side():
    code = "import scipy.stats\nimport torch\nresult = torch.tensor(float(scipy.stats.norm.cdf(1)))"
    assert APIBase("torch.tensor").run(code, forms=False)


@pytest.mark.parametrize(
    ("name", "message"), [("torch.catt", "does not use torch.catt"), ("torch.Tensor.__catt__", "is no name of torch")]
)
def test_a_misspelt_name_fails(name, message):
    with pytest.raises(AssertionError, match=message):
        APIBase(name).run("import torch\nresult = torch.cat([torch.ones(1)])")


def test_plain_runs_without_the_patches():
    code = "import torch\nresult = torch.flip(torch.tensor(1.0), dims=[0]).relu()"
    assert APIBase("torch.flip").run(code, plain="paddle.flip", forms=False)
    assert APIBase("torch.flip").run(code, forms=False)
