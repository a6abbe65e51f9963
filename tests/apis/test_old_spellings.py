"""Names that torch has dropped. On torch a case takes today's name, as the programs that allow for both do."""

from support.cases import case, table
from support.sides import on_paddle
from support.vision_cases import IMPORTS


def dropped(api, today, use="old", before=""):
    module, _, name = api.rpartition(".")
    code = f"""{before}import builtins, collections.abc, itertools, math, queue
try:
    from {module} import {name} as old
except ImportError:
    assert "paddle" not in __import__("sys").modules
    old = {today}
{use}"""
    return case(api, code, forms=False)


PYTHON = {"builtins": "builtins", "queue": "queue", "container_abcs": "collections.abc", "int_classes": "int"}
VALUES = {"inf": "math.inf", "nan": "math.nan", "PY2": "False", "PY3": "True", "PY37": "True"}
META = "class Meta(type): pass\nclass Own(old(Meta, dict)): pass\ntype(Own) is Meta, issubclass(Own, dict)"
IMAGE = "torch.manual_seed(0)\nold(3)(floats(1, 4, 6, grad=False))"

test_api = table(
    *(dropped(f"torch._six.{name}", today, "old.__name__") for name, today in PYTHON.items()),
    *(dropped(f"torch._six.{name}", today) for name, today in VALUES.items()),
    dropped("torch._six.string_classes", "(str, bytes)", "[isinstance(value, old) for value in ('a', b'a', 1)]"),
    dropped("torch._six.with_metaclass", "lambda meta, *bases: meta('Base', bases, {})", META),
    dropped("torch._utils._accumulate", "itertools.accumulate", "list(old([1, 2, 3]))"),
    *(
        dropped(f"torch._jit_internal.weak_{name}", "lambda fn: fn", "old(abs)(-2)")
        for name in ("script", "module", "script_method")
    ),
    dropped("torch.set_deterministic", "torch.use_deterministic_algorithms", "old(False)"),
    dropped(
        "torch.nn.modules.linear._LinearWithBias",
        "nn.modules.linear.NonDynamicallyQuantizableLinear",
        "seeded(old(2, 3))(floats(2))",
    ),
    dropped("torch.hub._download_url_to_file", "torch.hub.download_url_to_file", "old.__name__"),
    dropped(
        "torchvision.models.utils.load_state_dict_from_url",
        "torch.hub.load_state_dict_from_url",
        "old.__name__",
        IMPORTS,
    ),
    dropped("torchvision.transforms.Scale", "T.Resize", IMAGE, IMPORTS),
    dropped("torchvision.transforms.RandomSizedCrop", "T.RandomResizedCrop", IMAGE, IMPORTS),
    case("torch.has_cuda", "torch.has_cuda and torch.cuda.is_available()"),
)


def test_a_dropped_module_has_the_names_of_its_successor():
    code = "from torchvision.transforms.functional_tensor import rgb_to_grayscale\n"
    assert on_paddle(code + "list(rgb_to_grayscale(torch.ones(3, 2, 2)).shape)") == [1, 2, 2]
