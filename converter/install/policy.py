"""What becomes of a distribution: left out, refused, converted, or installed as it is."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from packaging.utils import canonicalize_name

from ..analysis.known import DATA_MODULES
from ..rules.ruleset import RuleSet
from .distributions import SOURCE, Distribution

_COMES_WITH_TORCH = re.compile(
    r"paddle-shims|(pytorch-)?triton(-.*)?|pytorch(-cpu|-gpu|-cuda)?|nvidia-(?!ml-py).*|cuda-(toolkit|bindings|pathfinder|python)"
)
# What torch and torchvision would have brought along, by the name of its import.
_BROUGHT_BY_TORCH = {"PIL": "pillow", **{name: name for name in ("filelock", "fsspec", "jinja2", "sympy")}}
_BINARY = re.compile(r"\.(so(\.\d+)*|pyd|dll|dylib)$")
_LINKS_TO_TORCH = re.compile(rb"lib(?:torch(?:_\w+)?|c10)\.(?:so|dylib)|c10\.dll|torch_(?:cpu|python)\.dll")
_LOOKS_UP_MODULES = re.compile(rb"importlib|sys\.modules|__import__|pkg_resources")
_QUOTES_TORCH = re.compile(rb"""["']torch(?:vision)?["'.<>=]""")
COMPILED_ADVICE = "It has code that is compiled against torch. Do without it, or port its operators to Paddle's API."
BUILD_ADVICE = (
    "Building it from source takes torch. If it is plain Python, run `pip wheel --no-deps` for it where torch is"
    " installed, and name that wheel."
)


class Policy:
    def __init__(self, rules: RuleSet, markers: Mapping[str, str]) -> None:
        self.rules, self._markers = rules, markers
        self._in_shims = {canonicalize_name(root) for root in rules.roots if "." not in root}
        libraries = [rule for name in sorted(rules.libraries) if (rule := rules.library(name))]
        self._giving_tensors = {rule.name for rule in libraries if not rule.optional}
        whole = (rule for rule in libraries if rule.unsupported and "." not in rule.name)
        self._refused = {canonicalize_name(rule.distribution or rule.name): rule.unsupported for rule in whole}

    def is_left_out(self, name: str) -> bool:
        """torch, what the shims stand for as well, what runs them on a card, and the shims, which no index has."""
        return name in self._in_shims or bool(_COMES_WITH_TORCH.fullmatch(name))

    def refusal_of_name(self, name: str) -> str | None:
        """The advice for a distribution that need not be fetched to know that it cannot work."""
        return self._refused.get(canonicalize_name(name))

    def refusal(self, distribution: Distribution) -> str | None:
        if self.is_neutral(distribution) or distribution.conversion:
            return None
        is_compiled = any(_LINKS_TO_TORCH.search(data) for _, data in distribution.contents(_BINARY))
        return COMPILED_ADVICE if is_compiled else None

    def is_neutral(self, distribution: Distribution) -> bool:
        """Paddle, libraries of plain arrays, and those whose torch functions the rules lead to the shims."""
        neutral = DATA_MODULES | self.rules.top_names | _BROUGHT_BY_TORCH.keys()
        return is_paddle(distribution.name) or bool(distribution.top_names & neutral)

    def taken_for_granted(self, distribution: Distribution) -> list[str]:
        """What it imports and may not require, since it comes with torch."""
        if self.is_neutral(distribution) or distribution.conversion or not distribution.imports & self.rules.roots:
            return []
        return [name for module, name in _BROUGHT_BY_TORCH.items() if module in distribution.imports]

    def tensor_modules(self, distributions: Collection[Distribution]) -> set[str]:
        """The names whose import gives tensors: the rules' own, and those of all that require torch, however far."""
        names = self.rules.roots | self._giving_tensors
        built_on_torch = {*self._in_shims, *(d.name for d in distributions if d.top_names & names)}
        while more := [d for d in distributions if d.name not in built_on_torch and self._needs(d, built_on_torch)]:
            built_on_torch |= {distribution.name for distribution in more}
        return names.union(*(d.top_names for d in distributions if d.name in built_on_torch))

    def _needs(self, distribution: Distribution, names: Collection[str]) -> bool:
        required = [canonicalize_name(item.name) for item in distribution.requirements_in(self._markers)]
        return any(name in names for name in (*required, *distribution.conversion.get("no_longer_requires", ())))


def is_paddle(name: str) -> bool:
    """A build of it, or its plug-in for a device."""
    return is_build_of_paddle(name) or name.startswith("paddle-custom-")


def is_build_of_paddle(name: str) -> bool:
    return name.partition("-")[0] == "paddlepaddle"


def probing_files(distribution: Distribution) -> list[str]:
    """The files that can look torch up by its name, if the distribution spells that name anywhere."""
    sources = dict(distribution.contents(SOURCE))
    if not any(map(_QUOTES_TORCH.search, sources.values())):
        return []
    return [member for member, data in sources.items() if _LOOKS_UP_MODULES.search(data)]
