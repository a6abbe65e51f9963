"""The plain translations of operators: in every argument form, with no patch loaded."""

from support.cases import case, plain_table

X = "floats(3, 4)"
KNOWN = f"torch.clone({X})"
UNARY = """
    abs acos asin atan ceil cos cosh erf erfinv exp expm1 floor log log10 log1p log2 neg reciprocal rsqrt sigmoid sign
    sin sinh sqrt square tan tanh trunc relu
"""
MASK = f"({KNOWN} > 0)"


def both(name, receiver, arguments=""):
    return (
        case(f"torch.{name}", f"torch.{name}({', '.join(filter(None, [receiver, arguments]))})"),
        case(f"torch.Tensor.{name}", f"{receiver}.{name}({arguments})"),
    )


def function(name, arguments, **options):
    return case(f"torch.{name}", f"torch.{name}({arguments})", **options)


def method(name, arguments="", receiver=X, **options):
    return case(f"torch.Tensor.{name}", f"{receiver}.{name}({arguments})", **options)


def in_place(name, arguments="", receiver=X):
    """On a tensor that nothing reads again, and on one that has another name."""
    shared = f"x = {receiver}\ny = x\nx.{name}({arguments})\ny"
    return method(name, arguments, f"({receiver} * 1)"), case(f"torch.Tensor.{name}", shared)


def drawn(api, code):
    return case(api, code, check_values=False, grad=False)


test_arithmetic = plain_table(
    *(
        entry
        for name in ("add", "sub", "mul", "div")
        for given in ("2", MASK + " + 1")
        for entry in both(name, X, given)
    ),
    *(entry for name in ("add", "sub") for entry in both(name, X, f"{X}, alpha=0.5")),
    *(entry for name in ("add_", "sub_", "mul_", "div_") for given in ("2", X) for entry in in_place(name, given)),
    *(entry for name in ("add_", "sub_") for entry in in_place(name, f"{X}, alpha=0.5")),
    case("torch.Tensor.add_", "p = leaf([1.0, 2.0])\np.data.add_(torch.ones(2))\np"),
    case("torch.Tensor.mul_", "x = floats()\ny = x\nx.mul_(floats())\ny"),
    *(entry for given in ("2", "0.5") for entry in both("pow", "floats(3, low=0.1)", given)),
    *(e for name in ("eq", "ne", "lt", "le", "gt", "ge") for given in ("0", MASK) for e in both(name, X, given)),
    *(entry for given in ("-1, 1", f"{X}, {X} + 2") for entry in both("clamp", X, given)),
    *(entry for given in ("-1, 1", X) for entry in in_place("clamp_", given)),
    *(entry for name in ("clamp_min", "clamp_max") for given in ("0.5", X) for entry in both(name, X, given)),
    *(entry for name in ("logical_and", "logical_or", "logical_xor") for entry in both(name, "bools(3)", "bools(3)")),
    *(entry for name in UNARY.split() for entry in in_place(f"{name}_", receiver="floats(3, low=0.1, high=0.9)")),
    function("relu_", f"{X} * 1"),
    case("torch.relu_", f"x = {X}\ntorch.relu_(x)\nx"),
    method("relu"),
    function("addcmul", f"{X}, {X}, {X}, value=0.5"),
    *(in_place(name, f"{X}, {X}, value=0.5")[1] for name in ("addcmul_", "addcdiv_")),
    in_place("lerp_", f"{X}, 0.3")[1],
    case("torch.Tensor.renorm_", "p = leaf([[3.0, 4.0], [0.1, 0.2]])\np.data.renorm_(2, 0, 1)\np"),
    *(
        entry
        for other in ("ints(2) * 0", "torch.zeros(2)", "torch.zeros(3)")
        for entry in both("equal", "torch.zeros(2)", other)
    ),
    function("allclose", "torch.ones(2), torch.ones(1) + 1e-3, 1e-2"),
    *both("matmul", "floats(2, 3, 4)", "floats(4, 2)"),
    function("addmm", "floats(2), floats(3, 4), floats(4, 2)"),
    function("baddbmm", "floats(2, 3, 2), floats(2, 3, 4), floats(2, 4, 2)"),
    *(function("einsum", f"'ij,kj->ik', {operands}") for operands in (f"{X}, {X}", f"[{X}, {X}]")),
    method("ger", "floats(2)", "floats(3)"),
    function("pairwise_distance", f"{X}, {X}"),
)

test_reductions = plain_table(
    *(
        entry
        for name in ("max", "min")
        for entry in (*both(name, KNOWN), *both(name, KNOWN, KNOWN), *both(name, KNOWN, "1, True"), method(name, "1"))
    ),
    *both("sum", X, "1, True"),
    *both("sum", "ints(300, dtype='uint8')", "0"),
    *both("std", X, "1, False, True"),
    method("std", "1", "leaf([[1.0, 1.0], [1e-9, 3e-9]])"),
    function("var_mean", f"{X}, 1, False, True"),
    *both("norm", "floats(2, 3, 4)", "1, (1, 2), True"),
    *both("topk", KNOWN, "2, 0, False"),
    *both("sort", KNOWN, "0, True"),
    *both("argsort", KNOWN, "0, True"),
    *both("logsumexp", X, "1, True"),
    function("logsumexp", "array([[-np.inf] * 16] * 4), 1"),
)

test_shapes = plain_table(
    function("cat", f"[{X}, {X}], 1"),
    function("cat", f"[{MASK}.long(), torch.tensor([]), {KNOWN}], 1"),
    function("stack", f"[{X}, {X}], 1"),
    *both("chunk", X, "3, 1"),
    function("split", f"{X}, 3, 1"),
    method("split", "[1, 3], 1", KNOWN),
    method("split", "2"),
    *both("unbind", X, "1"),
    *both("flatten", "floats(2, 3, 4)", "1, 2"),
    *both("squeeze", "floats(2, 1, 4)", "1"),
    method("expand", "2, -1, 4", "floats(3, 1)"),
    method("contiguous", receiver=f"{X}.t()", skip_forms=["defaults spelled out"]),
    method("gather", "1, ints(3, 2, high=4)"),
    *(method("flip", axes) for axes in ("[1]", "0, 1")),
    method("diag", "-1"),
    method("lerp", f"{X}, 0.3"),
    *(function("arange", given) for given in ("5", "1, 7, 2", "0, 1, 0.3", "0.1, 0.4, 0.1")),
    *both("narrow", f"{X}.t()", "-1, -2, 2"),
    case("torch.dtype", "isinstance(floats(1).dtype, torch.dtype)"),
    method("scatter_", "1, ints(3, 1, high=4), 1.0", "torch.zeros(3, 4)"),
    method("scatter_add_", "1, ints(3, 2, high=4), floats(3, 2)", "torch.zeros(3, 4)"),
    method("index_add_", f"0, array([1, 1, 0]), {X}", "torch.zeros(3, 4)"),
    *(method(name, "1", "torch.ones(3, 4)") for name in ("tril_", "triu_")),
    function("softmax", f"{X}, 1"),
    method("reshape_as", "floats(4, 3)"),
    method("numel"),
    method("nelement"),
    case("torch.Tensor.view", f"x = {X}\nx.view(-1, np.prod(x.shape[1:]))", forms=False),
    *(function("meshgrid", f"floats(2), floats(3), indexing={way!r}") for way in ("ij", "xy")),
    function("where", f"bools(3, 4), {KNOWN}.exp(), {KNOWN}.sin()"),
    function("where", f"bools(3, 4), {X}, 0", skip_forms=["defaults spelled out", "out=", "out= resized"]),
    function("masked_fill", f"{X}, bools(4), floats()"),
    *(method("masked_fill", f"bools(4), {value}") for value in ("-9.0", "floats()")),
    *in_place("masked_fill_", "bools(4), -9.0"),
    *(function(f"fft.{name}", X, grad=False) for name in ("fft", "ifft", "fft2", "ifft2", "rfft", "rfft2", "fftshift")),
    *(function(f"fft.{name}", f"torch.fft.rfft2({X})") for name in ("irfft", "irfft2")),
)

TYPES = ("FloatTensor", "DoubleTensor", "LongTensor", "IntTensor", "ByteTensor", "BoolTensor", "Tensor")
test_making = plain_table(
    function("tensor", "[1.5, 2]"),
    function("tensor", "np.ones(2), dtype=torch.float32, requires_grad=True"),
    function("as_tensor", f"{X}, dtype=torch.float64"),
    function("as_tensor", "[1, 2]"),
    *(function("full", f"(2, 3), {given}") for given in ("1, dtype=torch.float64", "2.5", "1", "True")),
    *(function(name, "[1, 0, 2]") for name in TYPES),
    *(function(name, "2, 3", check_values=False) for name in TYPES),
    function("FloatTensor", "np.ones(2)"),
    function("empty", "2, 3", check_values=False),
    function("zeros_like", X),
    function("eye", "2, 3"),
    function("eye", "2, dtype=torch.bool"),
    method("new_zeros", "2, 3"),
    method("new", "[1, 2]", KNOWN),
    method("new_tensor", "[1, 2]"),
    *(function("autograd.Variable", f"{X}{given}") for given in ("", ", True")),
    *(method(name) for name in ("float", "double", "cpu", "tolist")),
    *(method(name, grad=False) for name in ("half", "bfloat16")),
    method("type", "torch.float64"),
    method("type", "torch.DoubleTensor"),
    case("torch.Tensor.type", f"kind = torch.LongTensor\n{X}.detach().type(kind), kind([1])"),
    case("torch.Tensor.type", f"ints(2).type({X}.type())", forms=False),
    case("torch.Tensor.copy_", f"x = {X}\ny = x\nx.copy_(floats(4, dtype='float64'))\ny"),
    *(
        case("torch.Tensor.fill_", f"x = {X}.detach()\nx.fill_({value})\nx", skip_forms=["*args", "**kwargs"])
        for value in ("2", "torch.ones(())")
    ),
    case("torch.Tensor.zero_", f"x = {X}.detach()\nx[0].zero_()\nx"),
    case("torch.Tensor.data", "p = leaf([1.0])\np.data[0] = 2\np"),
    case(
        "torch.Tensor.backward",
        "p = leaf([1.0, 2.0])\n(p * p).backward(array([1.0, 3.0]), True)\np.grad.tolist()",
        grad=False,
    ),
    case("torch.no_grad", f"with torch.no_grad():\n    result = {X} * 2"),
    function("finfo", "torch.float32).eps * (1"),
    case("torch.__version__", "torch.__version__ >= '2.2', torch.__version__ < (1, 13), torch.__version__[:4]"),
    case("torch.jit.script", "@torch.jit.script\ndef twice(x):\n    return x * 2\ntwice(floats(2))", forms=False),
    *(case(f"torch.nn.modules.utils._{name}", f"nn.modules.utils._{name}(3)") for name in ("single", "pair", "triple")),
)

test_devices = plain_table(
    case("torch.device", "floats(2).detach().to(torch.device('cpu')), torch.device('cpu').type"),
    case("torch.device", "torch.device('cuda', 1).index", skip_forms=["defaults omitted"]),
    function("accelerator.is_available", ""),
    function("accelerator.current_accelerator", ""),
    function("cuda.empty_cache", ""),
    case("torch.Tensor.is_xpu", f"{X}.is_xpu"),
    *(
        case(f"torch.backends.cudnn.{name}", f"torch.backends.cudnn.{name} = False\ntorch.backends.cudnn.{name}")
        for name in ("benchmark", "deterministic")
    ),
    case(
        "torch.nn.parallel.data_parallel",
        "x = floats(5)\nnn.parallel.data_parallel(nn.Tanh(), x, [0, 1]) if x.is_cuda else x",
    ),
)

test_drawing = plain_table(
    *(drawn(f"torch.{name}", f"torch.{name}(2, 3, dtype=torch.float64)") for name in ("rand", "randn")),
    *(drawn(f"torch.{name}_like", f"torch.{name}_like({X})") for name in ("rand", "randn")),
    drawn("torch.randint", "torch.randint(2, 9, (3,))"),
    drawn("torch.randperm", "torch.randperm(5)"),
    drawn("torch.bernoulli", "torch.bernoulli(array([0.2, 0.9]))"),
    drawn("torch.multinomial", "torch.multinomial(array([0.2, 0.9]), 3, True)"),
    *(
        drawn(f"torch.Tensor.{name}", f"torch.zeros(3).{name}({given})")
        for name, given in (("normal_", "1, 2"), ("uniform_", "1, 2"), ("uniform_", ""), ("bernoulli_", "0.3"))
    ),
    *(
        case(
            f"torch.{name}", f"torch.{name}(1)\na = torch.rand(2)\ntorch.manual_seed(1)\nb = torch.rand(2)\nb.shape[0]"
        )
        for name in ("manual_seed", "cuda.manual_seed", "cuda.manual_seed_all")
    ),
)
