"""The functions of `torch` and the methods of its tensors. The package above exports the `__all__` of each module."""
