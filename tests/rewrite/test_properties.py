"""What holds for any program. The programs are generated from a fixed seed."""

import builtins
import io
import tokenize

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.rewriting import RULES
from torch2paddle.project.convert import convert_text
from torch2paddle.rules.ruleset import builtin_rules

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")
seeded = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
BUILT_IN = builtin_rules()
# `~` is a place inside brackets where white space or a comment can stand, and `$` that of an operand.
GAPS = st.sampled_from(["", "", "", " ", "\n", "  # note é\n    ", "\n\t# 'a' (torch.cat\n", " \\\n  "])
OPERANDS = ["x", "self.w", "1", "-1.5", "None", "True", "'é#'", "f()", "torch.float32", "nn.Linear", "(1, 2)"]
EXPRESSIONS = [
    *("($~+~$)", "(not $)", "($ if $ else $)", "[~$,~$~]", "($)[~$, 1:]", "(lambda: $)", "(y := $)", "{$:~$}"),
    *("((~$~)~.requires_grad)", "($).grad", "(~$~).T", "[$ for v in $]", "torch.cat($ for v in $)", "($).data"),
    *("torch.no_such_api(~$~)", "(torch~.~cat)($, dim=$)", "getattr(nn, $)", "isinstance($,~nn.Module)"),
    *("""f'{x.max(1)!r} {torch.cat(x, dim=1)=}'""", "torch.cat(*$, **$)", "(type($) is nn.Softmax)"),
]
STATEMENTS = [
    *("y = $", "$  # end", "y += $", "self.w[$] *= $", "x.requires_grad = $", "p.grad = $", "y: torch.Tensor = $"),
    *("y = $; z = $", "assert $, \\\n  $", "x[0][$] = $", "x.data = $", "t = torch.ones(1); t.requires_grad = $"),
    *("# own line\npass", "import torch.nn.functional as F  # lazy", "from torch import (cat,  # a\n  ones)"),
    *("import os, torch; import sys", "torch.ones(1).grad.data = $", "torch.ones(1).data += $"),
]
BLOCKS = [
    *("if $:  # head\n@\nelif $:\n@\nelse:\n@", "for v in $:\n@", "with torch.no_grad(), $ as c:\n@", "if $: y = $"),
    *("def f(x, k=$):\n@", "@torch.no_such_api\ndef g(x):\n    '''Doc.'''\n@", "try:\n@\nexcept $:\n@"),
    "match $:\n    case torch.Tensor() | torch.no_such_api(x.grad): y = $\n    case torch.float32: pass",
    "class M(nn.Module):\n    def forward(self, x):\n        return $\n@",
]
# A form often applies only if the source shows what an argument is.
EFFECTS = ["note({})", "torch.ones(note({}))", "int(note({}))", "float(note({}))", "x"]
HEADER = "import torch  # first\nimport torch.nn as nn\nimport torch.nn.functional as F\n"


def filled(draw, template, operand):
    pieces = {"~": lambda: draw(GAPS), "$": operand}
    return "".join(pieces[character]() if character in pieces else character for character in template)


def call_template(draw, rules):
    """A call that fits the signature of some rule. Rules with plain Paddle forms change most."""
    names = [
        name
        for name, entry in rules.entries.items()
        if "signature" in entry and {"rename", "template", "cases", "defaults", "drop", "order"} & entry.keys()
    ]
    rule = rules.get(draw(st.sampled_from(sorted(names))))
    signature = draw(st.sampled_from(rule.signatures))
    by_position = signature.positional[: draw(st.integers(0, len(signature.positional)))]
    rest = [item for name, item in signature.parameters.items() if name not in by_position]
    keywords = [f"{item.name}=$" for item in rest if item.default is None or draw(st.integers(0, 3)) == 3]
    arguments = ", ~".join(["$"] * len(by_position) + draw(st.permutations(keywords)))
    arguments += draw(st.sampled_from(["", "", ",~"])) if arguments else ""
    if not rule.is_member:
        return f"{rule.name}(~{arguments})"
    return draw(st.sampled_from(["x[$]", "(x + ($))", "torch.ones($)"])) + f".{rule.leaf}(~{arguments})"


def expression(draw, rules, depth=2):
    choice = draw(st.integers(0, 3)) if depth else 0
    if choice == 0:
        return draw(st.sampled_from(OPERANDS))
    # Python allows `:=` only in some places.
    shapes = [shape for shape in EXPRESSIONS if depth == 2 or ":=" not in shape]
    template = draw(st.sampled_from(shapes)) if choice == 1 else call_template(draw, rules)
    return filled(draw, template, lambda: expression(draw, rules, depth - 1))


def block(draw, rules, depth):
    statements = []
    for _ in range(draw(st.integers(1, 3))):
        template = draw(st.sampled_from(STATEMENTS + BLOCKS * bool(depth)))
        for line in template.split("\n"):
            if line == "@":
                statements += [f"    {inner}" for inner in block(draw, rules, depth - 1)]
            else:
                statements.append(filled(draw, line, lambda: expression(draw, rules)))
    return statements


@st.composite
def programs(draw, rules):
    code = HEADER + "\n".join(block(draw, rules, 1)) + draw(st.sampled_from(["\n", ""]))
    return code.replace("\n", draw(st.sampled_from(["\n", "\n", "\r\n", "\r"])))


def comments(code):
    tokens = tokenize.generate_tokens(io.StringIO(code, newline=None).readline)
    return [token.string for token in tokens if token.type == tokenize.COMMENT]


@settings(seeded, max_examples=250)
@given(st.sampled_from([BUILT_IN, BUILT_IN, RULES]).flatmap(lambda rules: st.tuples(programs(rules), st.just(rules))))
def test_output_compiles_keeps_its_comments_and_converts_to_itself(case):
    code, rules = case
    output = convert_text(code, rules).code
    compile(output, "output", "exec", dont_inherit=True)
    kept = "\n".join(comments(output))
    written = comments(code)
    assert [comment for comment in set(written) if kept.count(comment) < written.count(comment)] == []
    assert convert_text(output, rules).code == output


@settings(seeded, max_examples=50)
@given(programs(BUILT_IN))
def test_code_without_torch_is_unchanged(code):
    code = code.replace("torch", "jax")
    conversion = convert_text(code, BUILT_IN)
    assert (conversion.code, conversion.diagnostics, conversion.uses) == (code, (), ())


class Anything:
    """Stands for either framework and for every value: all that is done with it gives it back."""

    def __getattr__(self, name):
        return self

    def __iter__(self):
        return iter([self])

    def __index__(self):
        return 1

    def __call__(self, /, *arguments, **keywords):
        return self

    __setitem__ = __setattr__ = __call__


OPERATORS = "add sub mul truediv floordiv mod pow matmul and or xor lt le gt ge neg invert getitem"
for operator in OPERATORS.split():
    setattr(Anything, f"__{operator}__", Anything.__call__)
    setattr(Anything, f"__r{operator}__", Anything.__call__)


def evaluation_order(code):
    order, anything = [], Anything()
    names = {"note": lambda number: order.append(number) or anything, "x": anything}
    exec(code, {"__builtins__": dict.fromkeys(dir(builtins), anything), **names})
    return order


@st.composite
def calls_with_effects(draw):
    rules, numbers = draw(st.sampled_from([BUILT_IN, BUILT_IN, RULES])), iter(range(1000))

    def call(depth):
        return filled(draw, call_template(draw, rules), lambda: operand(depth))

    def operand(depth):
        is_call = depth and draw(st.integers(0, 5)) == 5
        return call(depth - 1) if is_call else draw(st.sampled_from(EFFECTS)).format(next(numbers))

    statement = draw(st.sampled_from(["y = {}", "note(-1).w += {}", "x[note(-1)] *= {}", "note(-1).grad = {}"]))
    return HEADER + statement.format(call(1)), rules


@settings(seeded, max_examples=400)
@given(calls_with_effects())
def test_arguments_are_evaluated_once_and_in_order(case):
    code, rules = case
    assert evaluation_order(convert_text(code, rules).code) == evaluation_order(code)
