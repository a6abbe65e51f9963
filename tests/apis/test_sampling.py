"""Each sampler gives torch's numbers, and leaves the stream where torch does."""

from support.cases import case, table
from support.streams import drawn

SIZES = "(0, 1, 3, 15, 16, 37, 70_001)"
FLOATS = "(torch.float32, torch.float64, torch.float16, torch.bfloat16)"
DTYPES = f"(*{FLOATS}, torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64, torch.bool)"
# Transposed, with gaps, both, and expanded.
VIEWS = "(torch.ones(5, 7).t(), torch.ones(6, 9)[:, ::2], torch.ones(3, 4, 6).permute(2, 0, 1)[1:5])"
MODELS = f"(*{VIEWS}, torch.ones(1, 9).expand(4, 9))"
EXACT = {"rtol": 0, "atol": 0}


def in_place(name, arguments="", **options):
    tensors = f"(*{VIEWS}, torch.empty(5), torch.empty(41, dtype=torch.float64))"
    return drawn(f"torch.Tensor.{name}", f"[x.{name}({arguments}) for x in {tensors}]", **options)


test_streams = table(
    drawn("torch.rand", f"[torch.rand(n) for n in {SIZES}]", **EXACT),
    drawn("torch.rand", f"[torch.rand(3000, dtype=d) for d in (*{FLOATS}, torch.complex64)]", **EXACT),
    drawn("torch.randn", f"[torch.randn(n, dtype=d) for n in {SIZES} for d in (torch.float32, torch.float64)]"),
    drawn("torch.randn", f"[torch.randn(n, dtype=d) for n in (3, 9, 21) for d in (*{FLOATS}, torch.complex64)]"),
    drawn("torch.rand_like", f"[torch.rand_like(x) for x in {MODELS}]"),
    drawn("torch.randn_like", f"[torch.randn_like(x) for x in {MODELS}]"),
    drawn("torch.randn_like", "torch.randn_like(torch.ones(5, 7).t(), memory_format=torch.contiguous_format)"),
    drawn("torch.randint", "[torch.randint(-2, 2**bits - 2, (9,)) for bits in (1, 7, 27, 28, 32, 33, 63)]"),
    drawn("torch.randint", "torch.randint(-2, 3, (70_001,), dtype=torch.float32, device='cpu')"),
    drawn("torch.randint_like", f"[torch.randint_like(x, 2, 60) for x in {MODELS}]"),
    drawn("torch.randperm", f"[torch.randperm(n) for n in (2, 2, 2, 4, *{SIZES})]"),
    drawn("torch.normal", "torch.normal(1, 0.5, (20,)), torch.normal(floats(2, 1), floats(9, low=1, high=1.5))"),
    drawn("torch.normal", "torch.normal(floats(5, 4).t(), 2.0), torch.normal(1.0, floats(5, 4, low=1).t())"),
    drawn(
        "torch.bernoulli", "[torch.bernoulli(floats(9, 7, low=0, high=1, dtype=d).t()) for d in ('float32', 'float64')]"
    ),
    drawn("torch.Tensor.bernoulli", "floats(7, 9).t().bernoulli(0.8)"),
    drawn(
        "torch.multinomial", "[torch.multinomial(floats(4, 30, low=0), n, r) for n in (1, 9) for r in (False, True)]"
    ),
    drawn("torch.multinomial", "torch.multinomial(array([1.0, 0.0, 3.0]), 500, True)"),
    drawn("torch.Tensor.multinomial", "floats(30, 9, low=0, dtype='float64').t().multinomial(2, generator=None)"),
    drawn("torch.poisson", "torch.poisson(floats(600, low=-1, high=7).relu() ** 3)"),
    drawn(
        "torch.binomial",
        "torch.binomial(ints(600, high=120).float(), floats(600, low=-0.1, high=1.1, grad=False).clamp(0, 1))",
    ),
    in_place("uniform_", "-3, 0.7"),
    in_place("uniform_", "array(-1.0), np.float32(2)"),
    in_place("uniform_", "2, 2"),
    drawn("torch.Tensor.uniform_", "torch.empty(9).uniform_(to=3), torch.empty(9).uniform_(-3)"),
    in_place("normal_", "1, 0.5"),
    in_place("normal_", "array(1.0), 0, generator=None"),
    in_place("bernoulli_", "0.2"),
    drawn("torch.Tensor.bernoulli_", "ints(4, 30).bernoulli_(floats(30, low=0, high=1, grad=False))"),
    in_place("exponential_", "lambd=2"),
    in_place("cauchy_", "1, sigma=0.5", plain=".cauchy_"),
    in_place("log_normal_", "0, 0.5"),
    in_place("geometric_", "0.4"),
    in_place("random_", "-2, 3"),
    drawn("torch.Tensor.random_", f"[torch.zeros(9, dtype=d).random_() for d in {DTYPES}]", **EXACT),
    drawn("torch.Tensor.random_", "ints(9).random_(5, None), ints(9).random_(-2**63, None), ints(9).random_(4)"),
    case("torch.multinomial", "torch.multinomial(array([0.0, 0.0]), 1)", expect_error=True),
    case("torch.randperm", "order = torch.randperm(array(50)).tolist(); sorted(order), order == sorted(order)"),
    case("torch.multinomial", "torch.multinomial(array([0.0, 2.0, 0.0]), 2)[0]"),
    case("torch.normal", "mean = floats(3); torch.normal(mean, 0.0) + mean", plain="paddle.normal", forms=False),
    case("torch.bernoulli", "torch.bernoulli(array([1.5]))", expect_error=True),
)

test_argument_forms = table(
    case("torch.rand", "torch.rand(2, 3, dtype=torch.float64, device='cpu')"),
    case("torch.randn", "torch.randn(size=(2, 3), dtype=torch.complex64)"),
    case("torch.rand_like", "torch.rand_like(floats(2), dtype=torch.float64)"),
    case("torch.randn_like", "torch.randn_like(floats(2), requires_grad=True)"),
    case("torch.randint", "torch.randint(4, (2,), dtype=torch.uint8)"),
    case("torch.randint", "torch.randint(1, np.int64(4), (2,))"),
    case("torch.randint_like", "torch.randint_like(ints(2), 1, 4)"),
    case("torch.randperm", "torch.randperm(4, dtype=torch.int32)"),
    case("torch.normal", "torch.normal(floats(2), 2.0)", skip_forms=["out= resized"]),
    case("torch.normal", "torch.normal(0, 1, (2,), dtype=torch.float64)"),
    case("torch.bernoulli", "torch.bernoulli(array([0.5]))"),
    case("torch.multinomial", "torch.multinomial(floats(2, 3, low=1), 2, True)"),
    case("torch.Tensor.uniform_", "floats(2).uniform_(1, 2)"),
    case("torch.Tensor.normal_", "floats(2).normal_(1, 2)"),
    case("torch.Tensor.random_", "ints(2).random_(1, 5)"),
)
