"""Python that a library writes at run time and hands to `exec`. Starting the converter for each text would be slow.

Its imports of torch get the shims, which take torch's signatures, and its method calls are decided at run time.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Callable
from typing import Any

from .._core.adapting import attribute

_IMPORT_OF_TORCH = re.compile(r"\b(import|from) +torch(vision)?\b")
_ATTRIBUTE = "_paddle_shims_attribute"
_ONLY_PASSED_ON = ("shape", "device")  # comparing or printing them takes the converter


class _Rewriter(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        for child in ast.iter_child_nodes(node):
            if _needs_converter(child, node):
                what = ast.unparse(node if isinstance(child, ast.operator) else child)
                raise NotImplementedError(f"`{what}` cannot be converted in torch code that is generated at run time")
        super().generic_visit(node)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            call = ast.Call(ast.Name(_ATTRIBUTE, ast.Load()), [node.value, ast.Constant(node.attr)], [])
            return ast.copy_location(call, node)
        return node


def _needs_converter(node: ast.AST, parent: ast.AST) -> bool:
    name = node.attr if isinstance(node, ast.Attribute) else ""
    if name in _ONLY_PASSED_ON:
        return not isinstance(parent, ast.Call | ast.keyword | ast.Subscript)
    return isinstance(node, ast.AugAssign | ast.FloorDiv) or name in ("grad", "grad_fn", "data")


def executing(importer: Callable[..., Any]) -> Callable[..., None]:
    """`exec` for a given namespace, with this in the place of `__import__`."""

    def run(source: Any, namespace: dict[str, Any], *more: Any, **options: Any) -> None:
        if isinstance(source, str) and _IMPORT_OF_TORCH.search(source):
            tree = ast.fix_missing_locations(_Rewriter().visit(ast.parse(source)))
            source = compile(tree, "<string>", "exec", dont_inherit=True)
            namespace.setdefault("__builtins__", {**vars(builtins), "__import__": importer})
            namespace[_ATTRIBUTE] = attribute
        elif isinstance(source, str | bytes):  # it must not inherit this module's future imports
            source = compile(source, "<string>", "exec", dont_inherit=True)
        exec(source, namespace, *more, **options)

    return run
