"""`torch._six`, which torch had until 2.0: Python's own names."""

import builtins as builtins
import queue as queue
from collections import abc
from itertools import accumulate as accumulate
from math import inf as inf
from math import nan as nan

from ._core.lazy import lazy_namespace

container_abcs = abc
string_classes = (str, bytes)
int_classes = int
PY2, PY3, PY37 = False, True, True


def with_metaclass(meta: type, *bases: type) -> type:
    return meta("Base", bases, {})


__getattr__ = lazy_namespace(__name__)
