"""Write docs/apis.md and the tables under docs/apis/ from the rules."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from torch2paddle.rules.model import TENSOR, Rule
from torch2paddle.rules.ruleset import builtin_rules

DOCS = Path(__file__).resolve().parents[1] / "docs"
NOTICE = "<!-- Written from the rules by tools/write_api_docs.py. -->"
# The longest prefix of a name gives its page.
PAGES = {
    "torch": "torch",
    TENSOR: "tensor",
    "torch.nn": "nn",
    "torch.nn.functional": "functional",
    **{f"torch.{name}": "maths" for name in ("linalg", "fft", "special", "signal", "sparse", "masked")},
    "torch.distributions": "distributions",
    **{f"torch.{name}": "training" for name in ("optim", "utils", "amp", "autograd", "distributed", "multiprocessing")},
    **{f"torch.{name}": "devices" for name in ("cuda", "cpu", "backends", "accelerator")},
    "torchvision": "torchvision",
}
OTHER_LIBRARIES = "libraries"
FATES = ("native", "native or shim", "patched", "shim", "marked")


def fate_of(rule: Rule) -> str:
    if rule.unsupported:
        return "marked"
    if rule.forms and rule.shim:
        return "native or shim"
    if rule.patch and not rule.shim:
        return "patched"
    return "native" if rule.forms else "shim"


def page_of(name: str) -> str:
    prefixes = [prefix for prefix in PAGES if f"{name}.".startswith(f"{prefix}.")]
    return PAGES[max(prefixes, key=len)] if prefixes else OTHER_LIBRARIES


def row(cells: Iterable[object]) -> str:
    return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"


def table(head: list[str], rows: Iterable[Iterable[object]]) -> str:
    return "\n".join([row(head), "|" + "---|" * len(head), *map(row, rows)])


def code(names: Iterable[str | None]) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(filter(None, names)))


def cells_of(rule: Rule) -> list[str]:
    targets = code([*(form.template or form.target for form in rule.forms), rule.shim])
    why = " ".join(filter(None, [rule.unsupported, rule.why, rule.patch]))
    arguments = [f"`{name}` is marked." for name in rule.unsupported_arguments]
    limits = " ".join(filter(None, [rule.limits, *arguments, rule.gpu and "Needs a GPU; has not been run."]))
    return [code([rule.name, *rule.aliases]), targets, fate_of(rule), why, limits]


def index(rules_by_page: dict[str, list[Rule]]) -> str:
    def counts(rules: Iterable[Rule]) -> list[int]:
        counted: Counter[str] = Counter()
        for rule in rules:
            counted["GPU only" if rule.gpu else fate_of(rule)] += 1 + len(rule.aliases)
        return [counted[column] for column in (*FATES, "GPU only")]

    def covered(page: str) -> str:
        return code(prefix for prefix in PAGES if PAGES[prefix] == page) or "Other libraries"

    rows = [[f"[{page}](apis/{page}.md)", covered(page), *counts(rules)] for page, rules in rules_by_page.items()]
    rows.append(["all", "", *counts(rule for rules in rules_by_page.values() for rule in rules)])
    return f"""{NOTICE}

# APIs

What each name becomes. `torch2paddle explain NAME` shows one rule in full. A name that is in no table is marked.
The counts include aliases. Each name that converts has a test on both frameworks, except those that need a GPU: for
them the tests check only that the Paddle target exists.

{table(["Table", "Names in", *FATES, "GPU only"], rows)}

[Terms](terms.md#the-three-fates) explains the fates. The tables also show two special cases of them. *native or shim*
is native where the source shows that this is right, and otherwise a shim. *patched* is native, and relies on a
[patch](runtime.md#patches). The members of a shim class count as *shim*, though they stay as written.
"""


def documents() -> dict[Path, str]:
    rules_by_page: dict[str, list[Rule]] = defaultdict(list, {page: [] for page in PAGES.values()})
    for rule in sorted(builtin_rules(), key=lambda rule: rule.name.lower()):
        if rule.kind not in ("namespace", "library") or rule.unsupported:
            rules_by_page[page_of(rule.name)].append(rule)
    pages = {DOCS / "apis.md": index(rules_by_page)}
    for page, rules in rules_by_page.items():
        rows = table(["Name", "Becomes", "Fate", "Why", "Limits"], map(cells_of, rules))
        pages[DOCS / "apis" / f"{page}.md"] = f"{NOTICE}\n\n# [APIs](../apis.md): {page}\n\n{rows}\n"
    return pages


if __name__ == "__main__":
    for path, text in documents().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
