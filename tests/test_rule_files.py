"""What holds for every built-in rule."""

import importlib
import json
import runpy
from collections import Counter
from pathlib import Path

import pytest
from torch2paddle.rules.adapters import adapter_source
from torch2paddle.rules.model import TENSOR
from torch2paddle.rules.ruleset import builtin_files, builtin_rules, read_document
from torch2paddle.rules.validation import validate
from torch2paddle.verify import APIBase

ROOT = Path(__file__).resolve().parents[1]
RULES = builtin_rules()
CONVERTED = [rule for rule in RULES if rule.kind not in ("namespace", "library") and not rule.unsupported]


@pytest.mark.parametrize("path", builtin_files(), ids=lambda path: path.stem)
def test_file_is_valid_and_formatted(path):
    validate(read_document(path), path)
    text = path.read_text(encoding="utf-8")
    assert text == runpy.run_path(str(ROOT / "tools/format_rules.py"))["formatted"](text), "run tools/format_rules.py"


def test_no_name_has_two_rules():
    names = Counter()
    for path in builtin_files():
        for name, fields in dict(json.loads(path.read_bytes(), object_pairs_hook=list))["rules"]:
            names.update([name, *dict(fields).get("aliases", ())])
    assert [name for name, count in names.items() if count > 1] == []


def test_every_rule_has_a_test():
    tested = set()
    for path in sorted((ROOT / "tests/apis").rglob("test_*.py")):
        module = importlib.import_module(".".join(path.relative_to(ROOT / "tests").with_suffix("").parts))
        for value in vars(module).values():
            cases = [case for case in getattr(value, "cases", ()) if "expect_mark" not in case.options]
            tested.update([value.api] if isinstance(value, APIBase) else (case.api for case in cases))
    tested = {rule.name for name in tested if (rule := RULES.get(name))}
    assert sorted(rule.name for rule in CONVERTED if rule.name not in tested and not rule.gpu) == []


@pytest.mark.parametrize("namespace", sorted({*RULES.namespaces, TENSOR}))
def test_run_time_signatures_compile(namespace):
    assert compile(adapter_source(RULES, namespace), namespace, "exec")


def test_every_target_and_shim_exists():
    names = {name for rule in CONVERTED for name in (rule.shim, rule.type, *(form.target for form in rule.forms))}
    names |= {RULES.value(rule) for rule in CONVERTED if not rule.is_member}
    names |= {RULES.mirror(namespace) for namespace in RULES.namespaces}
    check = f"""
        import functools, sys
        result = []
        if "paddle" in sys.modules:
            import paddle, paddle_shims
            for name in {sorted(name for name in names if name and name.startswith(("paddle.", "shims.")))}:
                root, *attributes = name.split(".")
                try:
                    functools.reduce(getattr, attributes, paddle if root == "paddle" else paddle_shims)
                except Exception as error:
                    result.append(f"{{name}}: {{error!r}}")
        result = "\\n".join(result)
    """
    assert APIBase("every rule").run(check)


def test_method_shims_leave_other_objects_their_own_method():
    members = [rule for rule in CONVERTED if rule.owner == TENSOR and rule.is_member and rule.shim]
    check = f"""
        import functools, sys, types
        result = []
        if "paddle" in sys.modules:
            import paddle_shims
            for name, kind, shim in {[(rule.leaf, rule.kind, rule.shim) for rule in members]}:
                other = types.SimpleNamespace(**{{name: (lambda *args: args) if kind == "method" else (1,)}})
                try:
                    function = functools.reduce(getattr, shim.split(".")[1:], paddle_shims)
                    assert (function(other, 1) if kind == "method" else function(other)) == (1,)
                except Exception:
                    result.append(name)
        result = " ".join(result)
    """
    assert APIBase("every method").run(check)
