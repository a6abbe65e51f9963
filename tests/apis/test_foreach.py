from support.cases import case, table
from support.families import RULES

LIST = "[floats(2, 3, low=0.1, high=0.9), floats(2, low=0.1, high=0.9, dtype='float64')]"
THREE = (f"{LIST}, {LIST}, 0.5", f"{LIST}, {LIST}, [2, 3]", f"{LIST}, {LIST}, array([2.0, 3.0])")
ARGUMENTS = {
    **dict.fromkeys(("add", "sub"), (f"{LIST}, alpha=2", "1.5", "[1, 2.5]")),
    **dict.fromkeys(("mul", "div"), (LIST, "1.5", "[1, 2.5]", "array(3.0)")),
    **dict.fromkeys(("clamp_max", "clamp_min", "maximum", "minimum", "pow"), (LIST, "0.5", "[0.4, 0.6]")),
    **dict.fromkeys(("addcdiv", "addcmul"), THREE),
    "lerp": (f"{LIST}, 0.3", f"{LIST}, {LIST}"),
    "copy": (f"{LIST}, True",),
    "norm": ("3, torch.float64",),
    "powsum": ("3, torch.float64",),
}
WITHOUT_BACKWARD = ("copy_", "powsum", "maximum_", "minimum_")  # torch raises, as it does for a tensor of factors


def cases(api):
    name = api.removeprefix("torch._foreach_").removesuffix("_")
    for index, rest in enumerate(ARGUMENTS.get(name, [""])):
        call = f"{api}(tensors, {rest})"
        code = f"tensors = {LIST}\n" + (f"{call} is tensors, tensors" if api.endswith("_") else call)
        yield case(
            api,
            code,
            grad=not api.endswith(WITHOUT_BACKWARD) and rest != THREE[2],
            forms=index == 0 and (name in ARGUMENTS or name == "abs"),
        )


NAMES = [rule.name for rule in RULES if rule.name.startswith("torch._foreach_") and rule.leaf != "_foreach_mm"]
test_api = table(
    *(entry for api in NAMES for entry in cases(api)),
    case("torch._foreach_mm", "torch._foreach_mm([floats(2, 3)], [floats(3, 4)])"),
    case("torch._foreach_pow", f"torch._foreach_pow(2.0, {LIST})"),
    case("torch._foreach_add", f"torch._foreach_add({LIST}, [1])", expect_error=True),
)
