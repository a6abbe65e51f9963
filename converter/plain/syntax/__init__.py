"""The constructs that a plain conversion writes otherwise. Importing this package registers them."""

from . import members, operators, references, training

__all__ = ["members", "operators", "references", "training"]
