"""`setup.cfg` and `tox.ini`. configparser gives no positions, so their lines are read here."""

import re

from .listing import Item, Listing, Role

_LINE = re.compile(r"(?P<indent>[ \t]*)(?P<content>[^\r\n]*?)[ \t]*(?:(?<!\S)#[^\r\n]*)?(?:\r\n|\r|\n|\Z)")
_KEY = re.compile(r"([\w.-]+)[ \t]*[=:][ \t]*")
_NAME = re.compile(r"[^,\s]+")
_ROLES: dict[tuple[str, str], Role] = {
    ("[options]", "install_requires"): "requirements",
    ("[options]", "setup_requires"): "requirements",
    ("[options]", "tests_require"): "requirements",
    ("[options]", "packages"): "packages",
    ("[options]", "py_modules"): "py_modules",
    ("[options.packages.find]", "include"): "include",
}


def listings(text: str) -> list[Listing]:
    found: list[Listing] = []
    section, current = "", None
    for line in _LINE.finditer(text):
        start, end = line.span("content")
        if start == end or text[start] == ";":
            continue
        if not line["indent"]:
            current = None
            if text[start] == "[":
                section = line["content"]
            elif key := _KEY.match(text, start, end):
                if role := _role(section, key[1]):
                    current = Listing(role, [], has_commas=False)
                    found.append(current)
                start = key.end()
        if current and start < end:
            is_whole = current.role == "requirements"
            spans = [(start, end)] if is_whole else [name.span() for name in _NAME.finditer(text, start, end)]
            current.items += [Item(first, last, text[first:last]) for first, last in spans]
    return found


def _role(section: str, key: str) -> Role | None:
    is_requirements = section == "[options.extras_require]" or (section.startswith("[testenv") and key == "deps")
    return "requirements" if is_requirements else _ROLES.get((section, key))
