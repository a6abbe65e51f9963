"""Each kind of rule is applied by the libcst transformer."""

import pytest
from torch2paddle import convert_source
from torch2paddle.rewrite import transformer

KINDS = {
    "a renamed function": ("y = torch.clamp_min(x, z)", "leave_Call"),
    "renamed keywords": ("y = torch.cat([x, z], dim=1)", "leave_Call"),
    "a class": ("y = torch.nn.Linear(2, 2)", "leave_Call"),
    "a method that stays one": ("y = x.type(torch.float32)", "leave_Call"),
    "a method that becomes a function": ("y = z.max(1)", "leave_Call"),
    "an inverted argument": ("y = torch.tensor([1.0], requires_grad=flag)", "leave_Expr"),
    "a template": ("y = torch.sym_max(z, flag)", "leave_Name"),
    "a property that a shim reads": ("y = z.grad_fn", "leave_Attribute"),
    "an inverted property, read": ("y = x.requires_grad", "leave_Expr"),
    "an inverted property, renamed": ("x.requires_grad = flag", "leave_Attribute"),
    "an inverted property, written": ("x.requires_grad = False", "leave_Expr"),
}


@pytest.mark.parametrize(("line", "step"), KINDS.values(), ids=KINDS)
def test_the_output_depends_on_the_transformer(line, step, monkeypatch):
    code = f"import torch\ndef f(x: torch.Tensor, z, flag):\n    {line}\n"
    converted = convert_source(code).code.splitlines()[-1]
    monkeypatch.setattr(transformer.RuleTransformer, step, lambda self, original, updated: updated)
    monkeypatch.setattr(transformer, "transform", transformer.transform.__wrapped__)
    assert line not in converted != convert_source(code).code.splitlines()[-1]
