"""Whether a use of a weight depends on its layout, which for Paddle's `Linear` is the transpose of torch's."""

from __future__ import annotations

import ast

from ..analysis.names import Names

# These give the same, or the same distribution, in either layout.
_ANY_LAYOUT = """
    normal_ uniform_ fill_ zero_ constant_ zeros_ ones_ trunc_normal_ xavier_uniform_ xavier_normal_ orthogonal_
    requires_grad requires_grad_ device dtype is_cuda numel clamp_
"""


def suits_any_layout(names: Names, weight: ast.expr) -> bool:
    parent = names.scopes.parent[weight]
    if isinstance(parent, ast.Attribute):
        if parent.attr == "data":
            return isinstance(parent.ctx, ast.Load) and suits_any_layout(names, parent)
        return parent.attr in _ANY_LAYOUT.split()
    if isinstance(parent, ast.Call) and (path := names.path(parent.func)).startswith("torch.nn.init."):
        return (rule := names.rules.get(path)) is not None and rule.leaf in _ANY_LAYOUT.split()
    return isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.Is | ast.IsNot)


def hides_its_layer(tensor: ast.expr | None) -> bool:
    """Whether it may be a layer's weight that is reached otherwise than as an attribute."""
    if isinstance(tensor, ast.Attribute) and tensor.attr == "data":
        tensor = tensor.value
    return not isinstance(tensor, ast.Attribute)
