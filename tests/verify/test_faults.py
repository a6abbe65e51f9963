"""Faults planted in a converted program are found at their place."""

import re

import pytest
from support.verifying import Trees

# The change; the headline; text of the line that both sides must name.
FAULTS = {
    "a changed constant": (
        ("LeakyReLU(0.2)", "LeakyReLU(0.21)"),
        "step 1, forward, in Net.act: the output differs",
        "self.act =",
    ),
    "a wrong axis": (
        ("softmax(x, dim=1)", "softmax(x, dim=0)"),
        "step 1, forward, in Net.gate: the output differs",
        "self.gate(features)",
    ),
    "a detached gradient": (
        ("self.head(gated)", "self.head(gated.detach())"),
        "step 1, backward, in Net.gate: the gradient of the output is missing on Paddle",
        "self.gate(features)",
    ),
    "another learning rate": (
        ("lr=1e-3", "lr=1.01e-3"),
        "step 1, update, in Net.conv: the update of weight differs",
        "optimizer = ",
    ),
    "other running statistics": (
        ("momentum=0.1", "momentum=0.9"),
        "step 1, forward, in Net.norm: the buffer running_mean differs",
        "self.norm =",
    ),
    "a dropped batch": (
        (
            "        optimizer.zero_grad()",
            "        if index == 2:\n            continue\n        optimizer.zero_grad()",
        ),
        "step 3, forward, in Net: the input differs",
        "net(images)",
    ),
    "other initial weights": (
        ("std=0.5", "std=0.4"),
        "step 1, before the first use, in Net.head: the initial weight is drawn in another way",
        "self.head =",
    ),
}
DETAILS = {
    "a detached gradient": r"the input of Net.head is cut off from the graph on Paddle only, at \S+training.py:\d+",
    "another learning rate": r"relative error 0.01 \(limit 0.001\)",
    "a dropped batch": r"only Paddle takes a batch, at \S+training.py:\d+",
}


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    return Trees.converted(tmp_path_factory.mktemp("training"), "training.py")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named(trees, tmp_path, fault):
    change, headline, line = FAULTS[fault]
    faulty, report = trees.planted(tmp_path, "training.py", *change), tmp_path / "report.html"
    run = faulty.verify("training.py", options=["--steps", 4, "--report", report])
    assert (run.status, run.headline) == (1, f"Divergence at {headline}"), run.text
    places = faulty.places("training.py", line)
    assert len(places) == 2 and all(place in run.text for place in places), run.text
    assert "relative error" in run.text and re.search(DETAILS.get(fault, ""), run.text), run.text
    curves = re.findall(r'<polyline points="([^"]*)"', report.read_text())
    assert [len(curve.split()) for curve in curves] == [4, 4]


def test_an_update_by_hand_is_a_step(tmp_path):
    name = "by_hand_updates.py"
    faulty = Trees.converted(tmp_path / "right", name).planted(tmp_path, name, "(step + 1)", "min(step + 1, 2)")
    run = faulty.verify(name)
    assert run.headline == "Divergence at step 3, update, in Sequential.0: the update of weight differs", run.text
    assert "6 losses" in run.text and all(place in run.text for place in faulty.places(name, ".backward()"))
