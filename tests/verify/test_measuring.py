"""What counts as noise, on arrays that stand in for the two programs."""

import numpy as np
import pytest
from torch2paddle.verify.lockstep import initial, measuring
from torch2paddle.verify.lockstep.measuring import Pair, Size

VALUES = np.random.default_rng(0).normal(size=5000).astype("float32")


class Holding:
    def __init__(self, values):
        self.values, self.largest_read = np.array(values), 0

    def read(self, tensor, start, stop):
        self.largest_read = max(self.largest_read, stop - start)
        return self.values[start:stop]

    def write(self, tensor, start, values):
        self.values[start : start + values.size] = values


def pair(wanted, got):
    described = {"shape": (len(wanted),)}
    return Pair(Holding(wanted), Holding(got), described, described)


def changed(values, index, value):
    values = values.copy()
    values[index] = value
    return values


@pytest.mark.parametrize(
    ("wanted", "got", "agrees"),
    [
        (VALUES, VALUES * np.float32(1 + 1e-6), True),
        (VALUES, VALUES * np.float32(1.001), False),
        (VALUES, changed(VALUES, 7, VALUES[7] + 0.006), False),
        (VALUES, changed(VALUES, 7, np.nan), False),
        (changed(VALUES, 7, np.nan), changed(VALUES, 7, np.nan), True),
        (changed(VALUES, 7, -np.inf), changed(VALUES, 7, -np.inf), True),
        (changed(VALUES, 7, -np.inf), changed(VALUES, 7, np.inf), False),
        (changed(VALUES, 7, -1e9), changed(VALUES * 2, 7, -1e9), False),
        (np.array([2**60, 5]), np.array([2**60 + 1, 5]), False),
        (np.array([True, False]), np.array([True, False]), True),
        (VALUES + 1j, VALUES - 1j, False),
        (np.zeros(3), np.full(3, 1e-7), True),
        (np.zeros(3), np.full(3, 1e-3), False),
        (np.zeros(0), np.zeros(0), True),
    ],
)
def test_noise_agrees_and_faults_do_not(wanted, got, agrees):
    error = pair(wanted, got).measure().error(1e-4, floor=Size(1e-5, 1e-5))
    assert (error.size <= error.limit) == agrees


def test_a_large_tensor_crosses_in_pieces(monkeypatch):
    both = pair(VALUES, changed(VALUES, 4321, 9))
    whole = both.measure()
    monkeypatch.setattr(measuring, "PIECE", 600)
    both.torch.largest_read = 0
    assert both.measure().error(1e-4) == pytest.approx(whole.error(1e-4))
    assert both.measure().example((50, 100)).startswith("the value at [43, 21] is 9,")
    both.adopt()
    assert both.torch.largest_read == 600 and np.array_equal(both.paddle.values, VALUES)


@pytest.mark.parametrize(
    ("got", "is_alike"),
    [
        (np.random.default_rng(1).normal(size=5000), True),
        (np.random.default_rng(1).normal(size=5000) * 2, False),
        (VALUES * 1.01, False),
        (np.zeros(5000), False),
    ],
)
def test_initial_weights_must_be_distributed_alike(got, is_alike):
    assert (initial.difference(VALUES, got) is None) == is_alike
