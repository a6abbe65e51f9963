"""The page of a verdict."""

import math
from html.parser import HTMLParser

import pytest
from torch2paddle.verify.lockstep.page import as_html
from torch2paddle.verify.lockstep.verdict import Divergence, Error, Failure, Line, Verdict

MARKUP = '</title><script src="x">&amp;</script>'


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_users_text_stays_text_and_nothing_is_loaded():
    line = Line("torch", "at", MARKUP, 3, MARKUP)
    verdict = Verdict(MARKUP, 10, notes=[MARKUP])
    verdict.record(MARKUP, "forward", MARKUP, Error(0.5, 1e-4))
    verdict.divergence = Divergence(1, "forward", MARKUP, MARKUP, [line], Error(0.5, 1e-4), [MARKUP])
    crashed = Verdict(MARKUP, 10, failure=Failure("torch", 1, MARKUP, line, MARKUP))
    for page, count in ((Parsed(as_html(verdict)), 9), (Parsed(as_html(crashed)), 5)):
        assert "script" not in page.tags and page.text.count(MARKUP) == count
        assert not {"src", "href"} & {name for name, _ in page.attributes} and "url(" not in page.text


@pytest.mark.parametrize("curve", [[1.0], [0.0, 0.0], [3.0, math.nan, math.inf, -2e30], [math.nan], [1e-12, 2e-12]])
def test_any_curve_and_any_error_stay_inside_the_plots(curve):
    verdict = Verdict("train.py", 10, losses={"torch": curve, "Paddle": curve[:1]})
    for phase, size in (("forward", 0), ("backward", 1e-30), ("update", math.inf)):
        verdict.record("Net", phase, "Net", Error(size, 1e-4))
    page = Parsed(as_html(verdict))
    assert page.tags.count("polyline") == 2
    assert page.tags.count("circle") == 3 + sum(map(math.isfinite, curve + curve[:1]))
    assert all(
        0 <= float(value) <= {"cx": 900, "cy": 260}[name] for name, value in page.attributes if name in ("cx", "cy")
    )
