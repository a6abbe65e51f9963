"""Whether a graph is freed, seen through weak references. Both frameworks import this module unconverted."""

import gc
import weakref


class Witness:
    def __call__(self, gradient):
        return None


def witnessed(tensor):
    """A reference that dies with the node of a tensor, since only that holds the hook."""
    witness = Witness()
    tensor.register_hook(witness)
    return weakref.ref(witness)


def is_freed(references):
    if any(reference() is not None for reference in references):
        gc.collect()
    return all(reference() is None for reference in references)
