"""Derivatives of any order for Paddle's kernels. `calls` is the mechanism, and `rules` has the kinds of rule."""
