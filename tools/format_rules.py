"""Lay out rule files the one way that the tests accept: `python tools/format_rules.py [FILE...]`."""

import json
import sys
from pathlib import Path

MAPPINGS = Path(__file__).resolve().parents[1] / "converter" / "mappings"
WIDTH = 120


def formatted(text: str) -> str:
    """A rule on one line if it fits, else one field on each line."""
    entries = []
    for name, rule in json.loads(text)["rules"].items():
        line = f'    "{name}": {json.dumps(rule, ensure_ascii=False)}'
        fields = ",\n".join(
            f'      "{field}": {json.dumps(value, ensure_ascii=False)}' for field, value in rule.items()
        )
        entries.append(line if len(line) < WIDTH else f'    "{name}": {{\n{fields}\n    }}')
    return '{\n  "version": 1,\n  "rules": {\n' + ",\n".join(entries) + "\n  }\n}\n"


if __name__ == "__main__":
    for path in [Path(argument) for argument in sys.argv[1:]] or sorted(MAPPINGS.rglob("*.json")):
        path.write_text(formatted(path.read_text(encoding="utf-8")), encoding="utf-8")
