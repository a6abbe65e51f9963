"""Which translations the project's facts allow, and which classes then stand for one of torch's."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection

from ..rules.model import Rule
from .conditions import may_pad_the_same
from .context import PlainContext
from .facts import ANY, FUNCTION, LAYER, OPTIMIZER
from .model import HELPERS, UBIQUITOUS, PlainForm, plain_of

_MAKE_LAYERS = ("torchvision.models.", "torchvision.ops.", "torch.hub.", "torch.nn.Transformer", "torch.nn.Multihead")
# The members of a family hand each other objects, so one that needs the shims takes the others along.
_FAMILIES = {
    OPTIMIZER: re.compile(r"torch\.(distributed\.)?optim\.|.*\.GradScaler$"),
    FUNCTION: re.compile(r"torch\.(autograd\.Function$|utils\.checkpoint\.)"),
    "checkpoints": re.compile(r"torch\.(save|load)$"),
    "weight norms": re.compile(r"torch\.nn\.utils\.(\w+\.)?(remove_)?(weight|spectral)_norm$"),
    "loaders": re.compile(r"torch\.utils\.data\.(DataLoader|IterableDataset|ChainDataset)$"),
    "tensor types": re.compile(r"torch\.((cuda\.)?[A-Z]\w+Tensor|Tensor\.type|set_default_tensor_type)$"),
}


def family_of(rule: Rule) -> str | None:
    if rule.kind == "class" and rule.name.startswith("torch.nn."):
        return LAYER
    return next((family for family, members in _FAMILIES.items() if members.match(rule.name)), None)


def obstacle(context: PlainContext, rule: Rule, form: PlainForm, holders: Collection[str]) -> str | None:
    """What the project does that an instance made by this form would not serve."""
    known, plain, family = context.known, plain_of(rule), family_of(rule)
    if family and family in known.blocked:
        return known.blocked[family]
    if family == "checkpoints" and (others := sorted(known.blocked.keys() & {LAYER, OPTIMIZER})):
        return known.blocked[others[0]]
    if form.subclassed:
        return "only a subclass of Paddle's layer serves these arguments"
    for option, _ in known.options if form.unless_passed else ():
        if option in form.unless_passed:
            return f"the project passes `{option}`"
    leaf = (_type_of(rule, form) or "").replace(f"{HELPERS}.", "._").rpartition(".")[2]
    for word, reason in sorted(known.class_words.items()) if family == LAYER else ():
        if (rule.leaf.find(word), word == rule.leaf) != (leaf.find(word), word == leaf):
            return reason
    if rule.kind != "class" and not form.lacks:
        return None
    return known.obstacle({*holders, *(f"class:{api}" for api in plain.holds)}, form.lacks)


def note_form(context: PlainContext, rule: Rule, form: PlainForm) -> None:
    if rule.kind == "class" and (kind := _type_of(rule, form)):
        context.survey.facts.types.add((rule.name, kind))


def note_shim(context: PlainContext, rule: Rule, node: ast.AST, obstacle: str | None) -> None:
    facts = context.survey.facts
    if rule.kind == "class":
        facts.types.add((rule.name, rule.target or context.rules.value(rule)))
    if rule.name.startswith(_MAKE_LAYERS):
        facts.types.add((ANY, ""))
    if (family := family_of(rule)) and family != LAYER:
        facts.blocked.setdefault(family, obstacle or context.survey.reason(node, f"has no plain {rule.name}"))


def _type_of(rule: Rule, form: PlainForm) -> str | None:
    return form.type or (form.target if (form.target or "").startswith("paddle.") else plain_of(rule).type)


def types_of(context: PlainContext, rule: Rule) -> list[str]:
    """The classes that the project's instances of a class of torch have. Empty if only the shim's will do."""
    plain, known = plain_of(rule), context.known
    if rule.type or not plain.type or family_of(rule) in known.blocked:
        return []
    found = {kind for api, kind in known.types if api == rule.name}
    if (ANY, "") in known.types and family_of(rule) == LAYER:
        found.add(rule.target or context.rules.value(rule))
    return sorted(found or {plain.type})


def total_forms(context: PlainContext, rule: Rule, by_position: bool = False) -> list[PlainForm]:
    """Those that serve a call whose arguments are hidden: nowhere does the project show an option that they lack.

    An option that may come `by_position` shows nowhere. The forms that count on the fewest defaults come first.
    """
    defaults = {name: item.default for signature in rule.signatures for name, item in signature.parameters.items()}
    positional = {name for signature in rule.signatures for name in signature.positional if by_position}

    def serves(name: str, test: object) -> bool:
        if test == "default" and name not in UBIQUITOUS:
            passed = (value for option, value in context.known.options if option == name)
            return name not in positional and all(value == defaults.get(name) for value in passed)
        return test != "explicit" or not may_pad_the_same(context)

    forms = [f for f in plain_of(rule).forms if f.is_total and all(serves(*item) for item in f.when.items())]
    return sorted(forms, key=_defaults_needed)


def _defaults_needed(form: PlainForm) -> int:
    return list(form.when.values()).count("default")


def widest(forms: list[PlainForm]) -> PlainForm:
    """The one from which a subclass is made."""
    return min(reversed(forms), key=_defaults_needed)


def subclass_obstacle(context: PlainContext, rule: Rule, form: PlainForm, holders: Collection[str]) -> str | None:
    """As `obstacle`, for a subclass of the form's class that has torch's settings for reading."""
    subclass, family = plain_of(rule).subclass, family_of(rule)
    if family in context.known.blocked or subclass is None:
        return context.known.blocked.get(family or "", "Paddle's class lacks the attributes of torch's")
    return context.known.obstacle(holders, [*subclass.lacks, "exact class", "_parameters"], form.lacks)
