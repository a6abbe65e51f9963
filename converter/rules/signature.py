"""torch's signatures, and binding the arguments of a call to them."""

from __future__ import annotations

import ast
from functools import cache
from typing import NamedTuple

Argument = ast.expr | ast.keyword
NOT_LITERAL = object()

# torch's compiled operators also take numpy's names for these parameters.
NUMPY_NAMES = {"axis": "dim", "keepdims": "keepdim", "x": "input", "a": "input", "x1": "input", "x2": "other"}


class Parameter(NamedTuple):
    name: str
    default: str | None = None
    positional: bool = True
    keyword: bool = True


class Signature(NamedTuple):
    text: str
    parameters: dict[str, Parameter]
    positional: tuple[str, ...]
    variadic: str | None
    keywords: str | None
    required: frozenset[str]

    @property
    def names(self) -> set[str]:
        return {*self.parameters, *filter(None, (self.variadic, self.keywords))}


class BoundCall(NamedTuple):
    """The arguments of a call in source order, and the parameter that each fills."""

    signature: Signature
    arguments: tuple[Argument, ...]
    names: tuple[str, ...]

    def value(self, name: str) -> ast.expr | None:
        return value_of(self.arguments[self.names.index(name)]) if name in self.names else None

    def default(self, name: str) -> object:
        parameter = self.signature.parameters.get(name)
        return _default_value(parameter.default) if parameter and parameter.default else NOT_LITERAL

    def literal(self, name: str) -> object:
        """The value of a parameter if the source shows it, else NOT_LITERAL."""
        value = self.value(name)
        return self.default(name) if value is None else literal_value(value)

    def has_default(self, name: str) -> bool:
        """Whether the parameter is omitted or written as its default."""
        value, parameter = self.value(name), self.signature.parameters.get(name)
        if value is None:
            return True
        if parameter is None or parameter.default is None:
            return False
        written = literal_value(value)
        return ast.unparse(value) == parameter.default if written is NOT_LITERAL else written == self.default(name)


def value_of(argument: Argument) -> ast.expr:
    return argument.value if isinstance(argument, ast.keyword | ast.Starred) else argument


def literal_value(node: ast.expr) -> object:
    if isinstance(node, ast.Constant):
        return node.value
    if not isinstance(node, (ast.UnaryOp, ast.Tuple, ast.List)):
        return NOT_LITERAL
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError):
        return NOT_LITERAL


@cache
def _default_value(text: str) -> object:
    return literal_value(ast.parse(text, mode="eval").body)


@cache
def parse_signature(text: str) -> Signature:
    """Read a parameter list such as `input, dim=None, *, out=None`. Raises SyntaxError."""
    function = ast.parse(f"def _({text}): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    spec = function.args
    leading = [*spec.posonlyargs, *spec.args]
    defaults = [*[None] * (len(leading) - len(spec.defaults)), *spec.defaults, *spec.kw_defaults]
    parameters = {
        arg.arg: Parameter(
            arg.arg,
            None if default is None else _spelled(default),
            positional=index < len(leading),
            keyword=index >= len(spec.posonlyargs),
        )
        for index, (arg, default) in enumerate(zip([*leading, *spec.kwonlyargs], defaults, strict=True))
    }
    variadic, keywords = (arg.arg if arg else None for arg in (spec.vararg, spec.kwarg))
    required = frozenset(name for name, parameter in parameters.items() if parameter.default is None)
    return Signature(text, parameters, tuple(arg.arg for arg in leading), variadic, keywords, required)


def _spelled(default: ast.expr) -> str:
    is_plain = isinstance(default, ast.Constant) and (default.value is None or isinstance(default.value, int))
    return repr(literal_value(default)) if is_plain else ast.unparse(default)  # which is slow


def arguments_of(call: ast.Call) -> tuple[Argument, ...]:
    """In source order: `f(a=1, *b)` is legal."""
    arguments: list[Argument] = [*call.args, *call.keywords]
    if call.args and call.keywords and isinstance(call.args[-1], ast.Starred):
        arguments.sort(key=lambda argument: (argument.lineno, argument.col_offset))
    return tuple(arguments)


def is_unpacked(argument: Argument) -> bool:
    return isinstance(argument, ast.Starred) or (isinstance(argument, ast.keyword) and argument.arg is None)


def bind(signature: Signature, arguments: tuple[Argument, ...]) -> BoundCall | None:
    """None if the arguments do not fit, or if `*args` or `**kwargs` hide where they go."""
    names: list[str] = []
    position = 0
    for argument in arguments:
        if isinstance(argument, ast.keyword):
            name = _keyword_parameter(signature, argument.arg)
        elif position < len(signature.positional):
            name = None if isinstance(argument, ast.Starred) else signature.positional[position]
            position += 1
        else:
            name = signature.variadic
        if name is None or (name in names and name in signature.parameters):
            return None
        names.append(name)
    return BoundCall(signature, arguments, tuple(names)) if signature.required.issubset(names) else None


def _keyword_parameter(signature: Signature, keyword: str | None) -> str | None:
    if keyword is None:
        return None
    for name in (keyword, NUMPY_NAMES.get(keyword)):
        if name in signature.parameters and signature.parameters[name].keyword:
            return name
    return signature.keywords
