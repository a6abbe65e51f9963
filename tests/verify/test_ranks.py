"""Each rank is compared with its counterpart."""

import pytest
from support.verifying import Trees

NAME = "ranks.py"
STARTS = {"by a launcher": ([], ["--nproc-per-node", 2]), "by the script": (["spawn"], [])}


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    return Trees.converted(tmp_path_factory.mktemp("ranks"), NAME)


@pytest.mark.parametrize("start", STARTS)
def test_two_ranks_agree(trees, start):
    arguments, options = STARTS[start]
    run = trees.verify(NAME, *arguments, options=options)
    assert (run.status, run.headline) == (0, "Agreement over 3 steps on 2 ranks"), run.text
    assert "6 losses, 24 gradients, 24 updated parameters" in run.text


def test_a_fault_in_the_second_rank_is_named(trees, tmp_path):
    faulty = trees.planted(tmp_path, NAME, "(1 + rank)", "(1 + 2 * rank)")
    run = faulty.verify(NAME, "spawn")
    assert (run.status, run.headline) == (
        1,
        "Divergence at step 1 of rank 1, forward, in Sequential: the input differs",
    )
