"""Cases for torchvision. Their code also sees the helpers of `vision_samples.py` and `model_facts.py`."""

import textwrap

import numpy as np

from .cases import case
from .sides import on_paddle, on_torch

IMPORTS = """\
from vision_samples import draws, octets, picture, pixels, seen, settings
from model_facts import filled, partly_filled, spreads, tree, unfilled
import torchvision
import torchvision.transforms as T
import torchvision.transforms.functional as TF
from torchvision import datasets, models, ops
from torchvision.transforms import InterpolationMode
"""
PICTURES = "picture(), picture('L')"
TENSORS = "floats(3, 9, 12, low=0, high=1), floats(2, 1, 12, 9, low=0, high=1, dtype='float64'), octets()"
IMAGES = f"{PICTURES}, {TENSORS}"


def vision(name, code, **options):
    """A case for `torchvision.<name>`."""
    return case(f"torchvision.{name}", IMPORTS + textwrap.dedent(code).strip("\n"), **options)


def once(name, code, **options):
    """A case that is run only as written."""
    return vision(name, code, forms=False, **options)


def refused(name, code):
    return vision(name, code, expect_error=True)


def assert_same_distribution(code):
    """`code` gives rows of draws. Each column has to pass a Kolmogorov-Smirnov test against torch's."""
    wanted, got = (run(IMPORTS + textwrap.dedent(code).strip("\n"))["data"].round(5) for run in (on_torch, on_paddle))
    assert wanted.shape == got.shape
    for column, samples in enumerate(zip(wanted.T, got.T, strict=True)):
        points = np.concatenate(samples)
        first, second = (np.searchsorted(np.sort(sample), points, "right") / len(sample) for sample in samples)
        # Two samples of one distribution exceed this once in a thousand. Both sides are seeded.
        assert np.abs(first - second).max() < 1.95 * np.sqrt(2 / len(wanted)), f"column {column}"
