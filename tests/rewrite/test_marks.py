import json

import pytest
from support.rewriting import RULES, body
from torch2paddle import convert_source
from torch2paddle.project.convert import convert_text
from torch2paddle.verify import APIBase

MARK = "# TODO(torch2paddle): T101 torch.export.export is not converted. Use paddle.jit.save."
USE, PLACEHOLDER = "torch.export.export", 'shims.unsupported("torch.export.export")'


@pytest.mark.parametrize(
    "code",
    [
        "<mark>\n<use>(a,\n  <use>(b))",
        "if a:\n\tpass\n<mark>\nelif <use>(b):\n\tpass",
        "if a:\n\t# own\n\t<mark>\n\tb = 1; <use>(b)",
        "<mark>\nif a: <use>(b)",
        "if a: pass\n<mark>\nelse: <use>(b)",
        "<mark>\na = '''\n'''; <use>(b)",
        "<mark>\nif a: \\\n  <use>(b)",
        "<mark>\n@first\ndef f(a=<use>): pass",
    ],
)
def test_the_comment_stands_above_the_statement(code):
    before = "".join(line for line in code.splitlines(keepends=True) if "<mark>" not in line).replace("<use>", USE)
    assert body(before) == code.replace("<mark>", MARK).replace("<use>", PLACEHOLDER)


@pytest.mark.parametrize(
    ("string", "quote"),
    [
        ('f"{@}"', "'"),
        ("""f'"{@}"'""", '"'),
        ("""f'a "{@}' "b\"""", '"'),
        ("""('"'  # it's\n f"{@}" 'b')""", "'"),
        ("""f"{a:{@}}" 'b'""", "'"),
        ("""f'''"{f"{@}"}'''""", "'"),
    ],
)
def test_quotes_fit_an_f_string(string, quote):
    assert body(string.replace("@", USE)).endswith(string.replace("@", PLACEHOLDER.replace('"', quote)))


def test_a_pattern_keeps_dotted_names():
    code = "match v:\n    case {}(1) | {{{}: Mode.requires_grad}} | {}(): pass\n"
    converted = body("Mode = torch.ones(1)\n" + code.format(USE, USE, "torch.Tensor"))
    assert converted.endswith(f"{MARK}\n" + code.format(*["shims.unsupported.pattern"] * 2, "paddle.Tensor"))


@pytest.mark.parametrize(
    ("code", "position", "mark"),
    [
        ("é = torch.nothing.here(1)", (2, 5), "T101"),
        ("torch.ones(1).nothing()", (2, 1), "T101"),
        ("getattr(torch, 'nothing')", (2, 1), "T101"),
        ("torch.tidy(x, sparse=flag)", (2, 1), "T102"),
        ("torch.cat(x, size=1)", (2, 1), "T103"),
        ("import timm.layers, timm.models", (2, 1), "T104"),
        ("torch.nothing = mine", (2, 1), "T101"),
        ("torch.float32 = mine", (2, 1), "T106"),
    ],
)
def test_diagnostics(code, position, mark):
    conversion = convert_text(f"import torch\n{code}\n", RULES, "a.py")
    assert [(d.path, (d.line, d.column), d.code) for d in conversion.diagnostics] == [("a.py", position, mark)]
    assert conversion.code.count(f"# TODO(torch2paddle): {mark} ") == 1
    again = convert_text(conversion.code, RULES)
    assert (again.code, [d.code for d in again.diagnostics]) == (conversion.code, [mark])


def test_a_marked_use_raises_only_when_reached():
    marked = convert_text(
        """
import abc, typing, torch
class Own(torch.nothing.Base, abc.ABC):
    field: typing.Optional[torch.nothing.Type] | torch.nothing.Other[int]
@torch.nothing.decorate
def first(a=torch.nothing.CONSTANT): pass
@torch.nothing.configure(1)
def second(): pass
def assign(): torch.nothing.flag = True
match 1:
    case torch.nothing.Type(1) | torch.nothing.CONSTANT: pass
    case _: result = [isinstance(1, torch.nothing.Type)]
for reach in (Own, first, second, assign, lambda: torch.nothing.call(1), lambda: bool(torch.nothing.flag)):
    try:
        reach()
    except NotImplementedError as error:
        result.append(str(error).split()[0])
""",
        RULES,
    ).code
    names = ["Base", "decorate", "configure", "", "call", "flag"]
    expected = [False, *(f"torch.nothing.{name}".rstrip(".") for name in names)]
    program = f"import sys\nresult = {expected}\nif 'paddle' in sys.modules:\n    exec({marked!r})"
    assert APIBase("marks").run(program)


@pytest.mark.parametrize(
    ("imports", "handler", "falls_back"),
    [
        ("from torch.export import export", "except ImportError:\n    export = None", True),
        ("from torch._six import string_classes as export", "except:\n    export = None", True),
        ("from torch.export import export", "except ImportError:\n    raise SystemExit", False),
        ("from torch.export import export", "except KeyError:\n    export = None", False),
        ("import torch; from torch.export import export", "except ImportError:\n    export = None", False),
    ],
)
def test_an_optional_import_takes_its_fallback(imports, handler, falls_back):
    conversion = convert_text(f"try:\n    {imports}\n{handler}\nprint(export)\n", RULES)
    assert ("raise ModuleNotFoundError" in conversion.code) == falls_back
    assert {diagnostic.code for diagnostic in conversion.diagnostics} == {"T101"}


@pytest.mark.parametrize(("character", "written"), [("\0", r"\x00"), ("\ud800", r"\ud800"), ("é", "é")])
def test_advice_with_a_character_that_python_refuses_still_gives_python(tmp_path, character, written):
    rules = {"version": 1, "rules": {"torch.own": {"unsupported": f"a{character}b"}}}
    (tmp_path / "rules.json").write_text(json.dumps(rules))
    code = convert_source("import torch\ntorch.own()\n", rules=[tmp_path / "rules.json"]).code
    assert f"is not converted. a{written}b\n" in code and compile(code, "output", "exec")
