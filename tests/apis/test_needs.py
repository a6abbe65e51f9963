"""For shims whose other tests Paddle's own name would pass: a case of what the rule's `why` says."""

from support.cases import case, table
from support.coverage import RULES, namesake


def need(name, code, **options):
    rule = RULES.get(name if name.startswith("torchvision.") else f"torch.{name}")
    return case(rule.name, code, **{"forms": False, "plain": namesake(rule), **options})


def both(name, receiver, arguments="", **options):
    """The function and the method."""
    yield need(name, f"torch.{name}({receiver}, {arguments})", **options)
    yield need(f"Tensor.{name}", f"({receiver}).{name}({arguments})", **options)


def functional(name, arguments, **options):
    return need(f"nn.functional.{name}", f"F.{name}({arguments})", **options)


def vision(name, code, **options):
    imports = "from vision_samples import octets, seen\nimport torchvision\nT = torchvision.transforms\n"
    return need(f"torchvision.{name}", imports + code, **options)


def caught(call, error="torch.linalg.LinAlgError"):
    return f"try:\n    result = {call}\nexcept {error}:\n    result = 'caught'"


NARROW = "ints(4, low=1, dtype='int32')"
WIDE = "ints(4, low=1, high=4)"
BITWISE = ("bitwise_and", "bitwise_or", "bitwise_xor", "bitwise_left_shift", "bitwise_right_shift")
HALVES = "array([{}], 'float16')"
SHARED = "x = floats({}, grad=False)\ny = x.detach()\ny.{}\nx, y"

test_in_place = table(
    *(need(f"Tensor.{name}_", f"{NARROW}.{name}_({WIDE})") for name in ("gcd", "lcm", *BITWISE)),
    *(need(f"{name}_", f"torch.{name}_({NARROW}, {WIDE})") for name in ("gcd", "lcm")),
    *(
        need(f"nn.functional.{name}_", f"F.{name}_(floats(4) / floats(4, low=1))")
        for name in ("relu", "leaky_relu", "elu", "hardtanh")
    ),
    need("Tensor.floor_divide_", f"{NARROW}.floor_divide_({WIDE})"),
    *(
        entry
        for name in ("acosh_", "asinh_", "atanh_", "logit_", "nan_to_num_")
        for entry in both(name, HALVES.format(1.1 if name == "acosh_" else 0.1))
    ),
    *(need(f"Tensor.{name}", f"{HALVES.format(1.1)}.{name}(0)") for name in ("cumprod_", "polygamma_")),
    need("Tensor.t_", SHARED.format("2, 3", "t_()")),
    need("Tensor.unsqueeze_", SHARED.format("3", "unsqueeze_(0)")),
    need("Tensor.squeeze_", "floats(1, 2, 1).squeeze_(0, 2)"),
)

test_making = table(
    need("asarray", "torch.asarray(floats(2), requires_grad=True), torch.asarray(b'ab', dtype=torch.uint8)"),
    need("from_dlpack", "torch.from_dlpack(np.ones(2), device='cpu:0', copy=False)"),
    *(need(name, f"torch.{name}(2, layout=torch.strided).zero_()") for name in ("ones", "empty")),
    *(need(name, f"torch.{name}(ints(2), layout=torch.strided).zero_()") for name in ("ones_like", "empty_like")),
    need("full_like", "torch.full_like(ints(2), 3, layout=torch.strided)"),
    need("range", "torch.range(0, 300, 0.1)", rtol=1e-6),
    need("logspace", "torch.logspace(0.1, 20.3, 3, dtype=torch.float64, device='cpu')"),
    need("triu_indices", "torch.triu_indices(np.int64(3), 4, device='cpu')"),
    need("fft.rfftfreq", "torch.fft.rfftfreq(5, requires_grad=True).is_leaf"),
    *(
        need(f"{name}_window", f"torch.set_default_dtype(torch.float64)\ntorch.{name}_window(5)")
        for name in ("bartlett", "blackman", "kaiser")
    ),
)

test_operators = table(
    need("Tensor.divide", "bools(4).divide(array([True]))"),
    need("Tensor.true_divide", "bools(4).true_divide(array([True]))"),
    need("Tensor.__rdiv__", "bools(3).__rdiv__(array([True]))"),
    need("Tensor.corrcoef", "ints(2, 4).corrcoef()"),
    need("Tensor.polygamma", "bools(4).polygamma(1)"),
    need("Tensor.narrow", "floats(3, 4).t().narrow(0, 1, 2)"),
    need("Tensor.clip", "floats(2, 3).clip(max=floats(3))"),
    *both("ldexp", "floats(3)", "array(2.0, 'float64')"),
    *both("argmin", "floats()", "0, True"),
    need("Tensor.argmax", "floats().argmax(0, True)"),
    need("Tensor.istft", "floats(5, 6, dtype='complex64').istft(8, 2, window=torch.ones(8), length=20)"),
    need("combinations", "torch.combinations(ints(3, dtype='int8'))"),
    need("softmax", "torch.softmax(floats(2, dtype='float16'), 0)"),
    need("tensordot", "torch.tensordot(floats(2, 3), floats(3, 4), array(1))"),
    *both("nanmean", "floats(2, 3)", "dim=1, dtype=torch.float64"),
    *both("dist", "floats(3)", "floats(3, dtype='float64')"),
    *both("renorm", "floats(3, 4)", "np.inf, 0, 0.5"),
    need("cumulative_trapezoid", "torch.cumulative_trapezoid(ints(4), dx=-1)"),
    need("squeeze", "torch.squeeze(floats(1, 2), ())"),
    *both("rot90", "ints(2, 3, dtype='int8')"),
    *both("nanquantile", "floats(5)", "array([0.5])"),
    *(
        need(name, caught(f"{start}(array([3]),), floats(1))", "IndexError"))
        for end in ("", "_")
        for name, start in (
            (f"index_put{end}", f"torch.index_put{end}(floats(3), "),
            (f"Tensor.index_put{end}", f"floats(3).index_put{end}("),
        )
    ),
    need("Tensor.masked_scatter", "floats(3).masked_scatter(mask=bools(3), source=floats(3))"),
    need("Tensor.masked_scatter_", "floats(3).masked_scatter_(mask=bools(3), source=floats(3))"),
    need("Tensor.select_scatter", "floats(2, 3).select_scatter(src=floats(3), dim=0, index=1)"),
    need("Tensor.slice_scatter", "floats(3, 2).slice_scatter(floats(2, 2), start=1)"),
)

test_matrices = table(
    need("linalg.matrix_rank", "torch.linalg.matrix_rank(input=floats(3, 3))"),
    need("linalg.vector_norm", "torch.linalg.vector_norm(leaf([0.0, 1.0, -1.0]), 0.5)"),
    need("cholesky", caught("torch.cholesky(-torch.eye(2))")),
    need("inverse", caught("torch.inverse(torch.zeros(2, 2))")),
    need("Tensor.matrix_power", "ints(2, 2).matrix_power(2)"),
)

PAIR = "floats(4), floats(4)"
SIGNS = "array([1.0, -1.0, 1.0, -1.0])"
LOSSES = {
    ("l1_loss", "L1Loss"): PAIR,
    ("poisson_nll_loss", None): PAIR,
    ("hinge_embedding_loss", "HingeEmbeddingLoss"): f"floats(4), {SIGNS}",
    ("margin_ranking_loss", "MarginRankingLoss"): f"{PAIR}, {SIGNS}",
    ("cosine_embedding_loss", "CosineEmbeddingLoss"): f"floats(4, 3), floats(4, 3), {SIGNS}",
    ("multi_margin_loss", None): "floats(4, 3), ints(4, high=3)",
    (None, "MultiLabelMarginLoss"): "floats(4, 3), ints(4, 3, high=3)",
    (None, "TripletMarginLoss"): "floats(4, 3), floats(4, 3), floats(4, 3)",
}


def signal(rank):
    return f"floats(2{', 4' * rank})"


test_layers = table(
    need("nn.Softplus", "nn.Softplus()(leaf([-20.0, 1.0])).log()"),
    *(
        need(f"nn.{name}", f"nn.{name}(inplace=True).eval()(floats(2, 3, 4))")
        for name in ("RReLU", "AlphaDropout", "FeatureAlphaDropout")
    ),
    need("nn.Dropout", "torch.manual_seed(0)\nnn.Dropout()(floats(40))"),
    need("nn.PairwiseDistance", "nn.PairwiseDistance(1)(ints(2, 3), floats(3))"),
    need("nn.HuberLoss", "nn.HuberLoss()(floats(4, 3), floats(3))"),
    need("nn.init.calculate_gain", "nn.init.calculate_gain('relu', 'ignored')"),
    need(
        "nn.utils.clip_grad_value_",
        "x = leaf([3.0])\n(x * x).backward()\nnn.utils.clip_grad_value_([x], 1, True), x.grad",
    ),
    *(functional(name, f"{inputs}, reduce=False") for (name, _), inputs in LOSSES.items() if name),
    *(need(f"nn.{name}", f"nn.{name}(reduce=False)({inputs})") for (_, name), inputs in LOSSES.items() if name),
    functional("conv3d", "floats(1, 1, 5, 5, 5), floats(1, 1, 2, 2, 2), padding='same', dilation=2"),
    functional("upsample", "floats(1, 1, 4, 4), size=(1, 1), mode='bilinear'"),
    *(functional(f"max_pool{n}d", f"{signal(n)}[None], 2, dilation=2") for n in (1, 3)),
    *(functional(f"adaptive_max_pool{n}d", f"{signal(n)}[None], 2, True") for n in (1, 3)),
    *(functional(f"max_unpool{n}d", f"*F.max_pool{n}d({signal(n)}, 2, return_indices=True), 2") for n in (1, 2, 3)),
)

test_modes = table(
    need(
        "Tensor.register_hook",
        "y, seen = floats(2), []\ny.register_hook(lambda g: seen.append(g.requires_grad))\ny.sum().backward()\nseen",
    ),
    need("get_autocast_gpu_dtype", "torch.get_autocast_gpu_dtype()"),
    need("distributed.ReduceOp", "torch.distributed.ReduceOp.PRODUCT == torch.distributed.ReduceOp.BAND"),
    *(
        need(
            f"nn.attention.SDPBackend.{name}",
            f"with nn.attention.sdpa_kernel([nn.attention.SDPBackend.{name}]):\n"
            f"    result = torch.backends.cuda.{kernel}_sdp_enabled()",
        )
        for name, kernel in (("MATH", "math"), ("FLASH_ATTENTION", "flash"), ("EFFICIENT_ATTENTION", "mem_efficient"))
    ),
    need("nn.attention.SDPBackend.ERROR", "isinstance(nn.attention.SDPBackend.ERROR, nn.attention.SDPBackend)"),
    need("enable_grad", "@torch.enable_grad\ndef double(x):\n    return x * 2\ndouble(floats(2))"),
    need(
        "autocast", "with torch.autocast('cpu'):\n    result = floats(2, 2) @ floats(2, 2)", grad=False, isolated=True
    ),
)

test_paddle_compat = table(
    *(
        need(name, code, plain=f"paddle.compat.{name}")
        for name, code in {
            "min": "torch.min(array([[np.nan, 1.0]]), 1)",
            "nanmedian": "torch.nanmedian(ints(2, 3, dtype='uint8'), 1)",
            "slogdet": "torch.slogdet(leaf([[1.0, 2.0], [2.0, 4.0]]))",
            "split": "x = ints(4, low=1)\ntorch.split(x, 2)[0].zero_()\nx",
            "nn.Softmax": "nn.Softmax(0)(floats(2, dtype='bfloat16'))",
            "nn.functional.linear": "F.linear(floats(2, 3, dtype='float16'), floats(4, 3, dtype='float16'))",
        }.items()
    )
)

test_vision = table(
    vision("transforms.ToTensor", "repr(T.ToTensor())"),
    vision(
        "transforms.Compose",
        "import contextlib, io\n"
        "with contextlib.redirect_stdout(printed := io.StringIO()), contextlib.suppress(ValueError):\n"
        "    T.Compose([int])('no number')\n"
        "printed.getvalue()",
    ),
    vision(
        "datasets.DatasetFolder",
        "import pathlib, tempfile\n"
        "with tempfile.TemporaryDirectory() as root:\n"
        "    pathlib.Path(root, 'a').mkdir(), pathlib.Path(root, 'a/x.txt').touch()\n"
        "    result = torchvision.datasets.DatasetFolder(root, bool, ('.txt',), target_transform=str)[0]",
    ),
    vision("transforms.RandomVerticalFlip", "seen(nn.Sequential(T.RandomVerticalFlip(p=1))(octets()))"),
    vision("transforms.functional.erase", "T.functional.erase(floats(2, 2, 3, 9, 9), 1, 2, 3, 4, 0.5)"),
)
