"""Settings, excludes, skip comments and the user's own rules."""

import json
from pathlib import Path

import pytest
from support.projects import CONVERTED_CALL, PLAIN, command, dedented
from torch2paddle import convert_source

RULE = {"torch.no_such_api": {"signature": "input", "target": "paddle.abs", "rename": {"input": "x"}}}
RULES = json.dumps({"version": 1, "rules": RULE}, indent=2)
USES_RULE = "import torch\ntorch.no_such_api(a)\n"


def test_settings_apply_in_every_mode(project):
    settings = """
        [tool.torch2paddle]
        exclude = ["^lib/vendor/"]
        exclude-packages = ["torchvision"]
        rules = ["config/rules.json"]
        paddle-requirement = "paddlepaddle-gpu == 3.3.1"
    """
    files = {"lib/a.py": USES_RULE, "lib/vendor/b.py": PLAIN, "lib/requirements.txt": "torch==2.1+cu118\ntorchvision\n"}
    project({"pyproject.toml": settings, "config/rules.json": RULES, **files})
    assert command("-i", "src/lib", "-o", "out").status == 0
    command("--in-place", *(f"src/{name}" for name in files))
    for folder in (Path("out"), Path("src/lib")):
        assert "paddle.abs(a)" in (folder / "a.py").read_text()
        assert (folder / "vendor/b.py").read_text() == PLAIN
        assert (folder / "requirements.txt").read_text() == "paddlepaddle-gpu==3.3.1\ntorchvision\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exclud = []", "has no setting `exclud`"),
        ('exclude = "tests"', "`exclude` must be a list of strings"),
        ("rules = [1]", "`rules` must be a list of strings"),
        ('exclude = ["*.py"]', "`*.py` is not a regular expression"),
        ('paddle-requirement = "a\\"b"', "must be a name and versions"),
        ("exclude = [", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(project, line, cause):
    project({"pyproject.toml": f"[tool.torch2paddle]\n{line}\n"})
    ran = command("-i", "src")
    assert ran.status == 2
    assert "pyproject.toml: " in ran.err and cause in ran.err


def test_a_pattern_may_start_above_the_project_but_must_reach_into_it(project, tmp_path):
    project({"a.py": PLAIN, "b.py": PLAIN})
    command("-i", "src", "-o", "out", "-e", f"{tmp_path.name},/src/b")
    assert CONVERTED_CALL in Path("out/a.py").read_text()
    assert Path("out/b.py").read_text() == PLAIN


def test_environments_caches_and_version_control_are_skipped(project):
    skipped = ["env/pyvenv.cfg", "env/x.py", "c/conda-meta/history", ".git/x.py", "a/__pycache__/x.py", ".tox/x.py"]
    project({**dict.fromkeys(skipped, PLAIN), "venv/model.py": PLAIN})
    assert "Files: 1 converted" in command("-i", "src", "-o", "out").out
    assert not any(Path("out", name).exists() for name in skipped)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_own_rules(project, encoding):
    project({"a.py": USES_RULE})
    Path("rules.json").write_bytes(RULES.replace("\n", "\r\n").encode(encoding))
    assert command("-i", "src", "-o", "out", "--rules", "rules.json").status == 0
    assert "paddle.abs(a)" in Path("out/a.py").read_text()


def test_a_rule_file_inside_the_project_is_not_taken_for_configuration(project):
    project({"rules.json": RULES, "a.py": USES_RULE})
    assert command("-i", "src", "--rules", "src/rules.json").status == 0


def test_a_wrong_rule_names_its_entry_and_field(project):
    project({"a.py": USES_RULE})
    Path("rules.json").write_text(RULES.replace('"input": "x"', '"inpt": "x"'))
    ran = command("-i", "src", "--rules", "rules.json")
    assert ran.status == 2
    assert 'rules.json: rule "torch.no_such_api", field "rename": `inpt`' in ran.err


def test_a_skipped_file_stays_and_passes_the_check(project):
    project({"a.py": PLAIN + "# torch2paddle: skip-file\n", "b.py": PLAIN + 'text = "# torch2paddle: skip-file"\n'})
    assert command("--check", "src/a.py").status == 0
    assert command("--check", "src/b.py").status == 1


def test_a_skipped_statement_keeps_the_import_that_it_needs():
    code = dedented("""
        import torch
        old = torch.no_such_api(
            a,  # torch2paddle: skip
        ).max(1)
        if torch.cat(a):  # torch2paddle: skip
            x = torch.cat([a, b], dim=1)
    """)
    converted = convert_source(code)
    assert not converted.diagnostics
    assert "import torch  # torch2paddle: skip\n" in converted.code
    assert converted.code.endswith(code.partition("\n")[2].replace("torch.cat([a, b], dim=1)", CONVERTED_CALL))
    assert convert_source(converted.code).code == converted.code


def test_a_skipped_import_leaves_its_uses_alone():
    code = "import torch as th  # torch2paddle: skip\nth.cat(a)\n"
    assert convert_source(code).code == code
    assert convert_source(code + PLAIN).code.startswith(code + "import paddle_shims  # noqa: F401\nimport paddle\n")
