"""Cases that hold a draw to torch's stream."""

import textwrap

from .cases import case


def drawn(api, expression, setup="", **options):
    """The expression, and then two more numbers, which tell whether it took as much of the stream as on torch."""
    code = f"{textwrap.dedent(setup)}\n[{expression}], torch.rand(2), torch.randn(1)"
    return case(api, code, **{"forms": False, "grad": False, **options})
