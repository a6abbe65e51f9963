import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_tables_of_apis_are_current():
    wanted = runpy.run_path(str(ROOT / "tools/write_api_docs.py"))["documents"]()
    found = {path: path.read_text(encoding="utf-8") for path in (ROOT / "docs/apis.md", *ROOT.glob("docs/apis/*"))}
    stale = [path.name for path in wanted.keys() | found.keys() if wanted.get(path) != found.get(path)]
    assert not stale, "run python tools/write_api_docs.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
