"""Cases for layers. Their code also sees the helpers of `both_sides/layer_facts.py`."""

import textwrap

from .cases import case

_IMPORT = "from layer_facts import facts, follows, normal, state, uniform\n"


def program(api, code, **options):
    """A case that is run only as written, unless `forms` says otherwise."""
    return case(api, _IMPORT + textwrap.dedent(code).strip("\n"), **{"forms": False, **options})


def layer(name, arguments, inputs, attributes="", **options):
    """Build `nn.<name>` in every argument form, call it, and compare its output, facts, state and gradients."""
    code = f"""
        layer = seeded(nn.{name}({arguments}))
        layer({inputs}), facts(layer, *{attributes.split()}), state(layer)
    """
    return program(f"torch.nn.{name}", code, **{"forms": True, **options})


def function(name, arguments, **options):
    """One call of `F.<name>`."""
    return case(f"torch.nn.functional.{name}", f"F.{name}({arguments})", **options)


def variant(name, arguments, **options):
    """One more call of `F.<name>`, whose argument forms another case covers."""
    return function(name, arguments, forms=False, **options)


def signal(rank, channels=4):
    """The source of a batch with this many spatial axes, of unequal sizes."""
    return f"floats(2, {channels}, {', '.join(map(str, (7, 6, 5)[:rank]))})"
