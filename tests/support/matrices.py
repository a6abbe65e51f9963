"""Source text for matrices with a given property, and for results that are unique."""


def regular(*shape, dtype="float32"):
    """Well conditioned: the diagonal dominates."""
    return f"(floats({', '.join(map(str, shape))}, dtype={dtype!r}) + 6 * array(np.eye({shape[-1]}), {dtype!r}))"


def definite(*shape, dtype="float32"):
    """Hermitian and positive-definite."""
    return f"(lambda a: a @ a.transpose(-2, -1).conj())({regular(*shape, dtype=dtype)})"


def parts(call):
    """The tensors of a call, with each complex one as real pairs, so that their gradients are compared."""
    each = "torch.view_as_real(part.resolve_conj()) if part.is_complex() else part"
    return f"(lambda r: [{each} for part in (r if isinstance(r, tuple) else [r])])({call})"


def sizes(call):
    """The sign of a singular vector or an eigenvector is free."""
    return f"[part.abs() for part in {call}]"


SINGULAR = "leaf([[1.0, 2.0], [2.0, 4.0]])"
