"""Diagnostics, results, and the ways of showing them."""
