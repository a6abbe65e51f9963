"""Files as people keep them, and files that cannot be converted."""

import os
from pathlib import Path

import pytest
from support.projects import CONVERTED_CALL, PLAIN, command, snapshot
from torch2paddle import convert_source

CODE = '''"""Doc é."""
import torch  # first

def größe(a, b):
    é = "é"; x = torch.cat([a, b], dim=1); y = 2
    z = 1 + \\
        torch.cat(
            [a, b],  # inside
            dim=1,
        )
    return torch.no_such_api(f"é{a.max(1)}")
'''
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: f"# é coding: latin-1\n{text}".encode("latin-1"),
    "gbk": lambda text: f"#!/usr/bin/python\n# coding=gbk\n# 模型\n{text.replace('öß', '大')}".encode("gbk"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "form feed": lambda text: text.replace("\ndef", "\n\f\n\fdef").encode(),
    "other separators": lambda text: text.replace("Doc", "Doc\u2028\x85\x1c").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "long first line": lambda text: f"# {'é' * 5000}\n{text}".encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_converts_like_a_clean_one_and_keeps_its_form(project, form):
    project({"模型 é/a.py": FORMS[form](CODE)})
    assert "Files: 1 converted" in command("-i", "src", "-o", "输出").out
    assert Path("输出/模型 é/a.py").read_bytes() == FORMS[form](convert_source(CODE).code)


def test_mixed_line_ends_stay_where_they_are(project):
    rest = "a = 1\r\nb = 2\rx = {}\nc = 3\r\n"
    project({"a.py": ("import torch\n" + rest.format("torch.cat([a, b], dim=1)")).encode()})
    command("-i", "src", "-o", "out")
    assert Path("out/a.py").read_bytes().endswith(rest.format(CONVERTED_CALL).encode())


@pytest.mark.parametrize(
    ("code", "calls"),
    [
        ("if a: pass\n" + "elif a == @: x = @\n" * 500, 1000),
        ("x = " + " + ".join(["@"] * 1000), 1000),
        ("x = @" + ".max(1)[0]" * 90, 1),
        ("x = " + "f(" * 150 + "@" + ")" * 150, 1),
    ],
    ids=["elif", "sum", "chain", "calls"],
)
def test_long_and_deep_code_converts(project, code, calls):
    project({"a.py": "import torch\n" + code.replace("@", "torch.cat([a, b], dim=1)")})
    assert command("-i", "src", "-o", "out").status == 0
    assert Path("out/a.py").read_text().count(CONVERTED_CALL) == calls


BAD = {
    "syntax": (b"import torch\nx = (\n", "2:5: T001 syntax error"),
    "Python 2": (b"import torch\nprint 'x'\n", "looks like Python 2"),
    "newer": (b"import torch\nfuture def f(): pass\n", "newer syntax needs"),
    "only the compiler refuses": (b"import torch\nreturn 1\n", "2:1: T001 syntax error: 'return' outside"),
    "undecodable": (b"import torch\n\n# \xff\n", "3:1: T001 cannot decode as utf-8"),
    "unknown encoding": (b"# coding: nope\nimport torch\n", "unknown encoding: nope"),
    "not a text encoding": (b"# coding: hex\nimport torch\n", "cannot decode"),
    "UTF-16": ("import torch\n".encode("utf-16"), "does not read UTF-16"),
    "null byte": (b"import torch\n\0", "null bytes; left unchanged"),
    "no-break space": ("import torch\nx\xa0= 1\n".encode(), "U+00A0; left unchanged"),
    "brackets": (b"import torch\nx = " + b"(" * 5000 + b")" * 5000, "too many nested parentheses"),
    "terms": (b"import torch\nx = 1" + b" + 1" * 50_000, "nested too deeply"),
    "chain": (b"import torch\nx = y" + b".max(1)[0]" * 300, "would be nested too deeply"),
    "size": (b"import torch\n" + b"#" * (9 << 20), "past the limit of 8 MiB"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_named_with_its_cause_and_copied(project, name):
    data, cause = BAD[name]
    project({"a.py": data})
    ran = command("-i", "src", "-o", "out")
    assert ran.status == 1
    assert ran.out.startswith("src/a.py:") and " T001 " in ran.out and cause in ran.out
    assert Path("out/a.py").read_bytes() == data


def test_scripts_without_a_suffix_and_stubs_convert(project):
    project(
        {"bin/train": "#!/usr/bin/env python3\n" + PLAIN, "NOTES": PLAIN, "a.pyi": "import torch\nx: torch.Tensor\n"}
    )
    command("-i", "src", "-o", "out")
    assert CONVERTED_CALL in Path("out/bin/train").read_text() and Path("out/bin/paddle_shims.py").is_file()
    assert "paddle.Tensor" in Path("out/a.pyi").read_text()
    assert Path("out/NOTES").read_text() == PLAIN


def test_modes_survive(project):
    source = project({"a.py": PLAIN, "private/key": "1"})
    modes = {"a.py": 0o555, "private/key": 0o600, "private": 0o700}
    for name, mode in modes.items():
        (source / name).chmod(mode)
    command("-i", "src", "-o", "out")
    command("--in-place", "src")
    for folder in (source, Path("out")):
        assert {name: (folder / name).stat().st_mode & 0o777 for name in modes} == modes


def test_links_survive_and_are_not_followed(project, tmp_path):
    source = project({"a.py": PLAIN})
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/b.py").write_text(PLAIN)
    links = {"same.py": "a.py", "loop": ".", "self": "self", "broken": "nowhere", "far": "../outside"}
    for name, target in {**links, "absolute.py": source / "a.py"}.items():
        os.symlink(target, source / name)
    assert command("-i", "src", "-o", "out").out.count("T005") == 1
    copied = {name: value for name, value in snapshot(Path("out")).items() if isinstance(value, str)}
    assert copied == {**links, "absolute.py": "a.py"}
    command("--in-place", "src")
    assert (tmp_path / "outside/b.py").read_text() == PLAIN


def test_a_pipe_in_the_tree_is_reported_not_read(project):
    os.mkfifo(project({"a.py": PLAIN}) / "pipe.py")
    assert command("-i", "src").out.startswith("src/pipe.py:1:1: T003 cannot read: not a regular file")


def test_a_name_that_is_not_text(project):
    (project({}) / os.fsdecode(b"\xff.py")).write_text("import torch\ntorch.no_such_api\n")
    assert "T101" in command("-i", "src", "-o", "out", "--report", "r.html", "--report", "r.sarif").out
    assert b"\xff.py" in os.listdir(b"out")
