"""conda's environment files. Paddle is installed with pip, so it goes into their `pip:` list."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...errors import SourceError
from .listing import Item, Listing, line_start, newline_of
from .requirement import package_of

_DEPENDENCIES = re.compile(r"(?:^|\r)dependencies[ \t]*:", re.MULTILINE)


@dataclass
class _CondaListing(Listing):
    has_pip_list: bool = False

    def replaced(self, text: str, item: Item, value: str) -> str:
        if self.has_pip_list:
            return self.without(text, item)
        needs_pip = not any(re.match(r"pip\b(?!-)", other.value) for other in self.items)
        if self.has_commas:
            new = "pip, " * needs_pip + f'{{pip: ["{value}"]}}'
        else:
            dash, newline = text[line_start(text, item.start) : item.start], newline_of(text)
            new = f"pip{newline}{dash}" * needs_pip + f"pip:{newline}{' ' * len(dash)}- {value}"
        return text[: item.start] + new + text[item.end :]


class _PipListing(Listing):
    def spelled(self, text: str, item: Item, value: str) -> str:
        spelling = super().spelled(text, item, value)
        return f'"{value}"' if self.has_commas and spelling == value else spelling  # versions hold a comma


def listings(text: str) -> list[Listing]:
    if not _DEPENDENCIES.search(text):
        return []
    import yaml  # most YAML files are not environments

    def entry(node: yaml.Node | None, key: str) -> yaml.SequenceNode | None:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        return next(
            (found for name, found in pairs if name.value == key and isinstance(found, yaml.SequenceNode)), None
        )

    def items(sequence: yaml.SequenceNode) -> list[Item]:
        scalars = (node for node in sequence.value if isinstance(node, yaml.ScalarNode))
        return [Item(node.start_mark.index, node.end_mark.index, node.value) for node in scalars]

    try:
        own = entry(yaml.compose(text, yaml.SafeLoader), "dependencies")
    except (yaml.YAMLError, RecursionError) as error:
        raise SourceError(f"not valid YAML: {' '.join(str(error).split())}") from None
    if own is None:
        return []
    pip = next(filter(None, (entry(node, "pip") for node in own.value)), None)
    conda = _CondaListing("requirements", items(own), bool(own.flow_style), has_pip_list=bool(pip and items(pip)))
    if pip is None:
        return [conda]
    has_torch = any(package_of(item.value) == "torch" for item in conda.items)
    return [conda, _PipListing("requirements", items(pip), bool(pip.flow_style), needs_paddle=has_torch)]
