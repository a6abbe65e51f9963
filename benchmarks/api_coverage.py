"""How many names convert, in all and of a list of names in use.

NAMES has a line for each name, with tabs between: the name, how many projects use it, and `yes` if PaConvert has a
rule for it. A name converts if it has a rule that is not a mark, is a namespace, or is an attribute that a converted
name has. The tests hold each rule to a test on both frameworks; names that need a GPU are counted apart.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import sys
from collections import Counter
from pathlib import Path

from torch2paddle.rules.ruleset import builtin_rules

RULES = builtin_rules()


def standing(name: str) -> str:
    if rule := RULES.get(name):
        return "marked" if rule.unsupported else "need a GPU" if rule.gpu else "convert"
    if RULES.namespace(name):
        return "convert"
    owner = RULES.get(name.rpartition(".")[0])
    return (
        "convert" if owner and not owner.unsupported and owner.name != "torch.Tensor" and is_reached(name) else "marked"
    )


def is_reached(name: str) -> bool:
    """Whether the shims or Paddle have such an attribute, as `ReduceOp.SUM` or `float32.itemsize`."""
    owner, _, attribute = name.rpartition(".")
    root, *path = RULES.value(RULES.get(owner)).split(".")
    module = importlib.import_module("torch2paddle.shims")
    return hasattr(functools.reduce(getattr, path, module if root == "shims" else sys.modules[root]), attribute)


def report(title: str, names: list[str], show: bool) -> None:
    counts = Counter(map(standing, names))
    share = counts["convert"] / (len(names) - counts["need a GPU"])
    print(f"{title}: {', '.join(f'{count} {kind}' for kind, count in counts.most_common())} ({share:.1%} convert)")
    if show:
        print("   ", *(name for name in names if standing(name) == "marked"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", type=Path, nargs="?", metavar="NAMES")
    parser.add_argument("--show", action="store_true", help="list the names that do not convert")
    options = parser.parse_args()
    report("names with a rule", [name for name, _ in RULES.spellings() if RULES.get(name)], False)
    if options.names:
        lines = options.names.read_text(encoding="utf-8").splitlines()
        rows = sorted((line.split("\t") for line in lines if not line.startswith("#")), key=lambda row: -int(row[1]))
        report("the 50 most used", [row[0] for row in rows[:50]], options.show)
        report("used by ten projects or more", [row[0] for row in rows if int(row[1]) >= 10], options.show)
        report("with a rule in PaConvert", [row[0] for row in rows if row[2] == "yes"], options.show)


if __name__ == "__main__":
    main()
