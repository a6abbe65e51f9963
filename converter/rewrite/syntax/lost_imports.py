"""torch's lines in a converted module, as after a merge from an older branch. Their import is gone."""

from __future__ import annotations

import ast

from ...report.codes import Code
from ..context import Context
from ..registry import rewrites

_MESSAGE = "This is torch's code, without its import. Add `{}`, delete this comment, and convert again."
IMPORTS = {
    "torch": "import torch",
    "torchvision": "import torchvision",
    "nn": "from torch import nn",
    "optim": "from torch import optim",
    "F": "import torch.nn.functional as F",
}


@rewrites(ast.Module, needs="paddle", without_tensors=True)
def mark_lost_imports(context: Context, node: ast.Module) -> None:
    scopes = context.scopes
    if "*" in scopes.all_bindings or not context.names.has_paddle_code:
        return
    for name in IMPORTS.keys() - scopes.all_bindings.keys():
        for use in scopes.loads.get(name, ()):
            is_quoted = use in scopes.annotations and scopes.quoted
            if isinstance(scopes.parent[use], ast.Attribute) and not scopes.is_skipped(use) and not is_quoted:
                message = _MESSAGE.format(IMPORTS[name])
                context.ledger.mark(Code.T110, name, use, message)
