"""What inference knows of Python, numpy and other libraries that never return a tensor."""

from .kinds import DATA, INT, INTS, NUMBER, OBJECT, SEQUENCE, TEXT, Kind


def _each(kind: Kind, prefix: str, names: str) -> dict[str, Kind]:
    return {prefix + name: kind for name in names.split()}


# Every value and result in these modules is plain data.
DATA_MODULES = frozenset(
    {"numpy", "scipy", "pandas", "cv2", "PIL", "skimage", "sklearn", "librosa", "imageio", "h5py", "matplotlib"}
    | {"os", "re", "time", "datetime", "glob", "pathlib", "string", "csv", "struct", "subprocess", "platform"}
)
# What a call gives. A class here is also what an annotation of that class means.
CALLS = {
    **_each(INT, "builtins.", "int len ord hash id"),
    **_each(NUMBER, "builtins.", "float bool complex isinstance issubclass hasattr callable any all"),
    **_each(TEXT, "builtins.", "str repr bytes chr format input"),
    **_each(SEQUENCE, "builtins.", "list tuple sorted"),
    **_each(OBJECT, "builtins.", "dict set frozenset map filter zip enumerate slice type super object"),
    **_each(OBJECT, "collections.", "OrderedDict defaultdict deque Counter"),
    **_each(OBJECT, "argparse.", "ArgumentParser Namespace"),
    **_each(NUMBER, "random.", "random uniform gauss"),
    **_each(INT, "random.", "randint randrange"),
    **_each(INT, "math.", "ceil floor"),
    **_each(SEQUENCE, "typing.", "List Tuple"),
    **_each(OBJECT, "typing.", "Dict Set Mapping Callable"),
    "builtins.range": INTS,
    "builtins.open": DATA,
    "types.SimpleNamespace": OBJECT,
}
# Methods whose name alone tells what they give, whatever the receiver.
METHODS = {
    **_each(TEXT, "", "strip lstrip rstrip lower upper format join readline"),
    **_each(DATA, "", "splitlines readlines rsplit tolist numpy"),
    **_each(OBJECT, "", "parse_args keys items"),
    **_each(INT, "", "dim ndimension numel nelement"),
    "item": NUMBER,
}
# The same, unless the project has a method of that name.
SEARCHES = frozenset(("index", "rindex", "count", "find", "rfind"))
# What programs call their parsed arguments.
OPTION_HOLDERS = frozenset(("args", "opt", "opts", "options", "FLAGS"))
# Builtins that give a number when all their arguments are numbers.
NUMERIC = frozenset(f"builtins.{name}" for name in ("min", "max", "abs", "round", "pow"))
# Calls that keep the items of their first argument.
SAME_ITEMS = frozenset(f"builtins.{name}" for name in ("list", "tuple", "sorted", "reversed", "iter"))
