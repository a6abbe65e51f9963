from support.cases import case, table

MASK = "array([[True, False, True, True], [False, True, True, False]])"
REDUCTIONS = "amax amin argmax argmin logsumexp mean median prod sum"


def masked(name, arguments, input="floats(3, 2, 4)", **options):
    return case(f"torch.masked.{name}", f"torch.masked.{name}({input}, {arguments}, mask={MASK})", **options)


test_api = table(
    *(masked(name, "2, keepdim=True") for name in REDUCTIONS.split()),
    *(masked(name, "-1", "ints(2, 4)", forms=False) for name in ("amax", "amin", "prod", "sum", "cumsum", "var")),
    *(masked(name, "2, dtype=torch.float64") for name in ("cumprod", "cumsum", "log_softmax", "softmax", "softmin")),
    *(masked(name, "(0, 2), correction=2") for name in ("std", "var")),
    masked("norm", "-np.inf, 2, keepdim=True"),
    masked("normalize", "1.0, 2, eps=1.5"),
    case("torch.masked.logaddexp", f"torch.masked.logaddexp(floats(2, 4), floats(2, 4), other_mask={MASK})"),
    case("torch.masked.masked_tensor", f"torch.masked.masked_tensor(floats(2, 4), {MASK})", expect_mark="T101"),
)
