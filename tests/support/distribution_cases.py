"""Cases for `torch.distributions`, which their code sees as `D`, with `both_sides/distribution_facts.py`."""

import textwrap

from .cases import case

_PRELUDE = """\
import torch.distributions as D
from distribution_facts import answer, facts, spread, transform_facts
from torch.distributions import constraints
def positive(*shape): return floats(*shape, low=0.5, high=2.5)
def chance(*shape): return floats(*shape, low=0.1, high=0.9)
def covariance(*shape):
    root = floats(*shape, low=-1, high=1)
    return root @ root.mT + torch.eye(shape[-1])
def factor(*shape): return floats(*shape, low=-1, high=1).tril(-1) + torch.eye(shape[-1])
"""


def program(name, code, **options):
    """A case that is run only as written, unless `forms` says otherwise."""
    code = _PRELUDE + textwrap.dedent(code).strip("\n")
    return case(f"torch.distributions.{name}", code, **{"forms": False, **options})
