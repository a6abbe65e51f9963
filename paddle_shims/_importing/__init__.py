"""Python's means to find a module by its name, extended so that they find the shims under torch's name."""

from ._probes import finding_torch as finding_torch
