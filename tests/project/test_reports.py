"""Reports, `explain`, and the pages that describe them."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support.projects import MARKED, PLAIN, command
from torch2paddle.cli import main
from torch2paddle.cli.arguments import build_parser
from torch2paddle.cli.explain import _explained
from torch2paddle.report.codes import Code
from torch2paddle.rules.ruleset import builtin_rules

DOCS = Path(__file__).resolve().parents[2] / "docs"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(attributes)

    def handle_data(self, data):
        self.text += data


def test_json(project):
    project({"a.py": PLAIN, "sub/b.py": MARKED, "c.py": "def (: torch"})
    command("-i", "src", "--report", "new/r.json")
    report = json.loads(Path("new/r.json").read_text())
    assert (report["version"], report["ok"]) == (1, False)
    assert report["totals"] == {
        "files": {"converted": 2, "unchanged": 0, "failed": 1},
        "uses": {"native": 1, "shim": 0, "marked": 1},
    }
    assert report["files"][0] == {"path": "a.py", "status": "converted", "uses": {"native": 1, "shim": 0, "marked": 0}}
    assert report["apis"][1] == {"api": "torch.no_such_api", "native": 0, "shim": 0, "marked": 1, "limits": None}
    marked = report["diagnostics"][1]
    assert marked.pop("message").startswith("torch.no_such_api is not converted")
    assert marked == {
        "path": "sub/b.py",
        "line": 3,
        "column": 5,
        "cell": None,
        "code": "T101",
        "api": "torch.no_such_api",
    }


def test_sarif(project):
    project({"a b.py": MARKED})
    command("--check", "src", "--report", "r.sarif")
    report = json.loads(Path("r.sarif").read_text())
    (run,) = report["runs"]
    assert report["version"] == "2.1.0"
    assert [run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] for result in run["results"]] == ["T006", "T101"]
    assert run["results"][1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/a%20b.py"},
        "region": {"startLine": 3, "startColumn": 5},
    }


def test_the_page_stands_alone_and_keeps_source_as_text(project):
    text = "</td><script>a = 1</script> <img src=x> &amp;"
    mark = f"# TODO(torch2paddle): T101 `{text}`\n"
    project({"<u>.py": f"import torch\ntorch.cat('{text}', dim=1)  # {text}\n{mark}torch.no_such_api()\n"})
    command("-i", "src", "-o", "<u>", "--report", "r.html")
    page = Page(Path("r.html"))
    assert not page.tags & {"script", "img", "u", "link"}
    links = {value for name, value in page.attributes if name in ("href", "src")}
    assert links == {"#file-0-3", "#file-0-4"} and all(("id", link[1:]) in page.attributes for link in links)
    for expected in (
        f"torch.cat('{text}', dim=1)  # {text}",
        f"paddle.concat('{text}', axis=1)",
        "<u>.py:4",
        "2 places",
    ):
        assert expected in page.text


def test_reports_inside_the_project_are_not_taken_for_configuration(project, monkeypatch):
    monkeypatch.chdir(project({"a.py": PLAIN + "torch.nn.NoSuchLayer\n"}))
    runs = [command("--check", ".", "--report", "r.json", "--report", "r.sarif.json") for _ in range(2)]
    assert runs[0] == runs[1]


def test_a_report_that_cannot_be_written_fails_the_run(project):
    project({"a.py": PLAIN})
    ran = command("-i", "src", "--report", "src/a.py/r.json")
    assert ran.status == 1 and "cannot write src/a.py/r.json" in ran.err


def test_control_characters_do_not_reach_the_terminal(project):
    project({"a\x1b[2J.py": MARKED})
    assert command("-i", "src").out.startswith("src/a\\x1b[2J.py:3:5: ")


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("torch.cat", ["torch.cat(tensors, dim=0", "paddle.concat", "`dim` becomes `axis`"]),
        ("nn.Linear", ["shims.nn.Linear", builtin_rules().get("torch.nn.Linear").why]),
        ("F.linear", ["torch.nn.functional.linear("]),
        ("torch.nn", ["is a namespace", "Linear"]),
        ("t101", [Code.T101.value]),
    ],
)
def test_explain(name, parts):
    ran = command("explain", name)
    assert ran.status == 0
    assert all(part in ran.out for part in parts), ran.out


def test_explain_suggests_near_names():
    ran = command("explain", "torch.nn.Liner")
    assert ran.status == 1 and "Near names: torch.nn.Linear" in ran.err
    assert "There are T001" in command("explain", "T999").err


def test_every_rule_can_be_explained():
    rules = builtin_rules()
    assert [name for name in rules.entries if len(list(_explained(name, rules))) < 2] == []


def test_the_diagnostics_page_lists_every_code_with_its_meaning():
    rows = re.findall(r"^\| (T\d+) \| (.*?) \| .+ \|$", (DOCS / "diagnostics.md").read_text(), re.MULTILINE)
    assert rows == [(code.name, code.value) for code in Code]


def test_the_command_line_page_lists_every_option():
    page = (DOCS / "command-line.md").read_text()
    options = [option for action in build_parser()._actions for option in action.option_strings]
    assert [option for option in options if not re.search(rf"`{option}[` ]", page)] == []


def test_reports_and_explain_name_the_patch_that_a_native_use_leans_on(tmp_path, capsys):
    (tmp_path / "uses.py").write_text("import torch\ntorch.sqrt(x), torch.nn.Linear(1, 1)\n")
    reports = [f"--report={tmp_path}/report.{suffix}" for suffix in ("json", "html")]
    assert main(["-i", str(tmp_path / "uses.py"), "-o", str(tmp_path / "out"), *reports]) == 0
    patches = {row["api"]: row.get("patch") for row in json.loads((tmp_path / "report.json").read_text())["apis"]}
    assert patches["torch.nn.Linear"] is None and "wider dtype" in patches["torch.sqrt"]
    assert patches["torch.sqrt"] in (tmp_path / "report.html").read_text()
    assert main(["explain", "torch.sqrt"]) == 0
    assert f"patches Paddle for this name. {patches['torch.sqrt']}" in capsys.readouterr().out
