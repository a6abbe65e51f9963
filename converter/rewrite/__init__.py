"""Rewriting one module: deciding each use, editing its fragment with libcst, and splicing the results."""
