"""The constructs that a plain conversion writes otherwise. Importing this package registers them."""

from . import members, operators, references

__all__ = ["members", "operators", "references"]
