"""Cases for every spelling of an operator that has a rule: function, method, in-place variants and aliases."""

from torch2paddle.rules.ruleset import builtin_rules

from .cases import case

RULES = builtin_rules()
NO_BACKWARD_IN_PLACE = ("acosh", "asinh", "atanh")  # torch raises


def family(name, receiver, arguments="", **options):
    """`options` go to each case."""
    function = RULES.get(f"torch.{name}")
    aliases = [alias.removeprefix("torch.") for alias in function.aliases if alias.count(".") == 1]
    backward = {"grad": False} if name in NO_BACKWARD_IN_PLACE else {}
    passed = ", ".join(filter(None, [receiver, arguments]))
    yield case(function.name, f"torch.{name}({passed})", **options)
    options.pop("plain", None)
    # Paddle's backward pass needs the result of a division, and torch's does not.
    changed = f"({receiver}) / torch.ones(())" if receiver.startswith("floats(") else receiver
    for spelling in (name, *aliases):
        if RULES.member(spelling):
            yield case(f"torch.Tensor.{spelling}", f"({receiver}).{spelling}({arguments})", **options)
        for api, call in (
            (f"torch.Tensor.{spelling}_", f"x.{spelling}_({arguments})"),
            (f"torch.{spelling}_", f"torch.{spelling}_({', '.join(filter(None, ['x', arguments]))})"),
        ):
            if RULES.get(api):
                yield case(api, f"x = {changed}\n[{call} is x, x]", **options | backward)


def on_dtypes(api, call, dtypes, **options):
    """One case that evaluates `call` with `x`, and `y`, in each of the dtypes."""
    samples = "[(array([[3, 0, 1], [2, 5, 4]], dtype), array([1, 2, 3], dtype)) for dtype in {!r}.split()]"
    return case(api, f"[{call} for x, y in {samples.format(dtypes)}]", forms=False, **options)


SMALL = "bool uint8 int8 int16 int32 int64"
NUMBERS = "uint8 int8 int16 int32 int64 float16 bfloat16 float64"
HALVES = "float16 bfloat16 float64"
EVERY = f"{SMALL} {HALVES}"
