"""Before-and-after tests of the rewrite, against a few rules of their own, so that they outlive any built-in rule."""

import textwrap

from torch2paddle.project.convert import convert_text
from torch2paddle.rules.ruleset import RuleSet

SHIM = {"shim": True, "why": "For the test."}
ENTRIES = {
    "torch": {"kind": "namespace", "target": "paddle", "shim": "shims"},
    "torch.nn": {"kind": "namespace", "target": "paddle.nn"},
    "torch.nn.functional": {"kind": "namespace", "target": "paddle.nn.functional"},
    "torch.nn.modules": {"kind": "namespace", "same_as": "torch.nn"},
    "timm": {"kind": "library", "unsupported": "See PaddleClas."},
    "torch.float32": {"kind": "constant", "target": "paddle.float32", "aliases": ["torch.float"]},
    "torch.Tensor": {"kind": "class", "signature": "*args", "type": "paddle.Tensor", "returns": "tensor", **SHIM},
    "torch.ones": {"signature": "*size, dtype=None", "target": "paddle.ones", "returns": "tensor"},
    "torch.cat": {
        "signature": "tensors, dim=0, *, out=None",
        "aliases": ["torch.concat"],
        "target": "paddle.concat",
        "rename": {"tensors": "x", "dim": "axis"},
        "returns": "new tensor",
    },
    "torch.swap": {"signature": "a, b, c=0", "target": "paddle.swapped", "order": ["a", "c", "b"]},
    "torch.tidy": {
        "signature": "input, hint=None, keep=True, scale=2, sparse=False",
        "target": "paddle.tidy",
        "drop": {"hint": "It only tunes speed."},
        "rename": {"keep": "discard"},
        "invert": ["keep"],
        "defaults": {"scale": "2"},
        "unsupported_arguments": {"sparse": "Use a dense tensor."},
    },
    "torch.ratio": {"signature": "input, other=1", "template": "paddle.log(input) / other"},
    "torch.flipped": {"signature": "input, other", "template": "other - input"},
    "torch.twice": {"signature": "input", "template": "input + input"},
    "torch.nn.Module": {"kind": "class", "signature": "", "type": "paddle.nn.Layer", **SHIM},
    "torch.nn.Module.parameters": {"kind": "method", "signature": "recurse=True", "returns": "tensors"},
    "torch.nn.Linear": {"kind": "class", "signature": "inputs, outputs", "forward": "new tensor", **SHIM},
    "torch.nn.Softmax": {"kind": "class", "signature": "dim", "target": "paddle.nn.Softmax", "rename": {"dim": "axis"}},
    "torch.nn.Tanh": {"kind": "class", "signature": "", "target": "paddle.nn.Tanh"},
    "torch.nn.functional.relu": {"signature": "input", "target": "paddle.nn.functional.relu"},
    "torch.optim.SGD": {"kind": "class", "signature": "params, lr", **SHIM},
    "torch.export.export": {"unsupported": "Use paddle.jit.save."},
    "torch.Tensor.view": {"kind": "method", "signature": "*shape", "target": ".view", "returns": "tensor"},
    "torch.Tensor.split": {"kind": "method", "signature": "size, dim=0", **SHIM},
    "torch.Tensor.max": {
        "kind": "method",
        "signature": "dim=None",
        "target": ".max",
        "when": {"dim": "omitted"},
        **SHIM,
    },
    "torch.Tensor.floor_at": {"kind": "method", "signature": "low", "target": ".clip", "rename": {"low": "min"}},
    "torch.Tensor.requires_grad": {"kind": "property", "target": ".stop_gradient", "invert": ["self"]},
}
RULES = RuleSet(ENTRIES)


def clean(text):
    return textwrap.dedent(text).lstrip("\n")


def converted(code):
    """The output, which must be valid Python that a second conversion leaves alone."""
    output = convert_text(code, RULES).code
    compile(output, "output", "exec", dont_inherit=True)
    assert convert_text(output, RULES).code == output
    return output


def assert_converts(before, after):
    assert converted(clean(before)) == clean(after)


def body(code, header="import torch\nfrom torch import nn\n"):
    """The output for code under the usual imports, without its own imports."""
    lines = converted(header + clean(code)).splitlines(keepends=True)
    while lines[0].startswith(("import paddle", "from paddle")):
        del lines[0]
    return "".join(lines)
