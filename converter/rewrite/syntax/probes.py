"""Code that looks for a module by its name, which may be torch's: `find_spec(name)`, `sys.modules[name]`."""

from __future__ import annotations

import ast

from ...analysis.attributes import split_chain
from ...report.codes import Code
from ..context import Context
from ..registry import rewrites

ANSWERED = ("torch", "torchvision")  # by `finding_torch` of the shims
_IMPORTERS = {"importlib.import_module", "builtins.__import__", "importlib.util.find_spec", "pkgutil.find_loader"}
_OF_METADATA = {"pkg_resources.get_distribution"} | {
    f"{module}.{name}"
    for module in ("importlib.metadata", "importlib_metadata")
    for name in ("version", "metadata", "distribution")
}
_LEAVES = {path.rpartition(".")[2] for path in _IMPORTERS | _OF_METADATA}
_OWN_NAMES = ("__name__", "__module__", "__package__")


def _paths(context: Context, node: ast.expr) -> set[str]:
    """All that a name can be, as where a backport stands in for the standard library."""
    start, attributes = split_chain(node)
    paths = context.names.meaning(start).paths if isinstance(start, ast.Name) else ()
    return {".".join([path, *attributes]) for path in paths}


def _known_start(node: ast.expr) -> tuple[str, bool]:
    """What the source shows of the start of a text, and whether that is all of it."""
    if isinstance(node, ast.Constant):
        return str(node.value), True
    if isinstance(node, ast.JoinedStr) and node.values:
        return _known_start(node.values[0])[0], False
    if isinstance(node, ast.FormattedValue):
        return _known_start(node.value)[0], False
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _known_start(node.left)[0], False
    return ("." if getattr(node, "id", getattr(node, "attr", "")) in _OWN_NAMES else ""), False


def _answer(context: Context, asked: ast.expr, name: ast.expr, is_needed: bool = False) -> None:
    start, is_whole = _known_start(name)
    root, dot, _ = start.partition(".")
    roots = [known for known in ANSWERED if known == root or (not is_whole and not dot and known.startswith(root))]
    may_mean_real_torch = context.names.has_paddle_code and not context.names.modules.is_library
    if not (roots or is_needed) or may_mean_real_torch:
        return
    for known in roots:
        if known in ("torch", root) or known in context.scopes.source.text:
            context.naming.note_packages(context.naming.namespace_value(known))
    context.text.replace(asked, f"{context.shim('finding_torch', asked)}({context.text.argument(asked)})")


@rewrites(ast.Call, without_tensors=True)
def answer_call(context: Context, node: ast.Call) -> None:
    function = node.func
    if not node.args or (isinstance(function, ast.Attribute) and function.attr not in (*_LEAVES, "get")):
        return
    paths = _paths(context, function)
    if paths == {"sys.modules.get"} and isinstance(function, ast.Attribute):
        _answer(context, function.value, node.args[0])
    elif paths and paths <= _IMPORTERS | _OF_METADATA:
        _answer(context, function, node.args[0], _may_get_tagged_version(context, paths, node.args[0]))
        if paths <= _IMPORTERS:
            _mark_unanswered(
                context, node, is_question=paths.isdisjoint(("importlib.import_module", "builtins.__import__"))
            )


def _may_get_tagged_version(context: Context, paths: set[str], name: ast.expr) -> bool:
    """The version of a converted library ends in `+paddle`, which would fail a check with `==`, `<=` or `int`."""
    modules = context.names.modules
    if not (all(path.endswith(".version") for path in paths) and modules.handles_tensors(context.names.file)):
        return False
    return modules.is_library or modules.libraries.find(_known_start(name)[0].replace("-", "_")) is not None


def _mark_unanswered(context: Context, node: ast.Call, is_question: bool) -> None:
    name, is_whole = _known_start(node.args[0])
    root = name.partition(".")[0]
    if root in ANSWERED:
        if is_whole and not is_question and not context.rules.namespace(name):
            context.mark_unsupported(name, None, node)
    elif root in context.rules.roots:
        message = f"{root} is imported by name. Use an import statement and convert again, or name Paddle's module."
        context.ledger.mark(Code.T105, root, node, message)


@rewrites(ast.Subscript, ast.Compare, needs="modules", without_tensors=True)
def answer_lookup(context: Context, node: ast.Subscript | ast.Compare) -> None:
    if isinstance(node, ast.Subscript):
        table, name, is_read = node.value, node.slice, isinstance(node.ctx, ast.Load)
    else:
        table, name, is_read = node.comparators[0], node.left, isinstance(node.ops[0], ast.In | ast.NotIn)
    if is_read and context.names.path(table) == "sys.modules":
        _answer(context, table, name)


@rewrites(ast.Call, needs="exec(")
def answer_generated_code(context: Context, node: ast.Call) -> None:
    """Libraries that serve several frameworks write the import of the chosen one into the code that they generate."""
    has_namespace = len(node.args) > 1 and not isinstance(node.args[1], ast.Constant)
    if context.names.modules.is_library and has_namespace and context.names.path(node.func) == "builtins.exec":
        context.text.replace(node.func, f"{context.shim('finding_torch', node)}(exec)")


@rewrites(ast.Call, needs="trust_remote_code")
def convert_fetched_code(context: Context, node: ast.Call) -> None:
    """Libraries of models download Python files with the weights, and load them by their path."""
    if context.names.path(node.func) == "importlib.util.spec_from_file_location":
        context.text.replace(node.func, f"{context.shim('finding_torch', node)}({context.text.argument(node.func)})")
