import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"```.*?```", re.DOTALL)


def test_the_tables_of_apis_are_current():
    wanted = runpy.run_path(str(ROOT / "tools/write_api_docs.py"))["documents"]()
    found = {path: path.read_text(encoding="utf-8") for path in (ROOT / "docs/apis.md", *ROOT.glob("docs/apis/*"))}
    stale = [path.name for path in wanted.keys() | found.keys() if wanted.get(path) != found.get(path)]
    assert not stale, "run python tools/write_api_docs.py"


def text_of(page):
    return page.read_text(encoding="utf-8")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text_of(page)))
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def commands_of(page):
    """The blocks of code without their comments, and the commands and options in the prose."""
    text = text_of(page)
    blocks = [re.sub(r" +# .*", "", block) for block in BLOCK.findall(text)]
    spans = re.findall(r"`([^`]+)`", BLOCK.sub("", text))
    return blocks, {span for span in spans if re.match(r"(torch2paddle|pip|python) |-", span)}


def figures_of(page):
    return {*re.findall(r"\d+(?:[.,]\d+)+%?", BLOCK.sub("", text_of(page)))}


@pytest.mark.parametrize("chinese", [page for page in PAGES if ".zh-CN" in page.name], ids=lambda page: page.name)
def test_a_chinese_page_has_the_commands_and_figures_of_the_english_one(chinese):
    english = chinese.with_name(chinese.name.replace(".zh-CN", ""))
    assert commands_of(chinese) == commands_of(english) and commands_of(english)[0]
    assert figures_of(chinese) == figures_of(english)
