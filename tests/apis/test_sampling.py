"""The two frameworks draw different numbers, so each sampler is tested by its distribution."""

from support.cases import case, table

N = 40_000
# With this many draws, a quantile or a mean of the distributions below lies within 0.05 of its true value.
SUMMARY = """
def summary(sample):
    values = np.array(sample.tolist(), dtype="float64").reshape(-1)
    if np.all(values == np.round(values)):
        figures = [(values == value).mean() * 5 for value in range(-3, 8)]
    else:
        figures = np.quantile(values, [0.15, 0.3, 0.5, 0.7, 0.85])
    return np.array(figures), tuple(sample.shape), sample.dtype, sample.requires_grad
"""


def sampled(api, code, **options):
    return case(api, f"{SUMMARY}summary({code})", rtol=0, atol=0.1, forms=False, grad=False, **options)


def forms(api, code, **options):
    return case(api, code, check_values=False, **options)


test_distributions = table(
    sampled("torch.rand", f"torch.rand({N}) * 4"),
    sampled("torch.rand", f"torch.rand({N}, dtype=torch.float16).float() * 4"),
    sampled("torch.randn", f"torch.randn(np.int64(2), {N // 2}, dtype=torch.float64)"),
    sampled("torch.rand_like", f"torch.rand_like(floats({N})) * 4"),
    sampled("torch.randn_like", f"torch.randn_like(ints({N}), dtype=torch.float32)"),
    sampled("torch.randint", f"torch.randint(5, ({N},))"),
    sampled("torch.randint", f"torch.randint(-2, 3, ({N},), dtype=torch.float32, device='cpu')"),
    sampled("torch.randint", f"torch.randint(2**40, 2**42, ({N},)).double() / 2**40"),
    sampled("torch.randint_like", f"torch.randint_like(floats({N}), 2, 6)"),
    sampled("torch.normal", f"torch.normal(1, 0.5, ({N},))"),
    sampled("torch.normal", f"torch.normal(floats(2, 1), floats({N // 2}, low=1, high=1.5))"),
    sampled("torch.bernoulli", f"torch.bernoulli(floats({N}, low=0, high=0.4))"),
    sampled("torch.Tensor.bernoulli", f"floats({N}).bernoulli(0.8)"),
    sampled("torch.multinomial", f"torch.multinomial(array([1.0, 0.0, 3.0]), {N}, True)"),
    sampled("torch.multinomial", f"torch.multinomial(array([[1.0, 2.0, 0.0, 5.0]] * {N}), 2)[:, 1]"),
    sampled("torch.Tensor.multinomial", f"array([[1.0, 2.0, 5.0]] * {N}).multinomial(2, generator=None)[:, 1]"),
    sampled("torch.poisson", f"torch.poisson(floats({N}, low=1, high=3))"),
    sampled("torch.binomial", f"torch.binomial(torch.full(({N},), 5.0), torch.full(({N},), 0.3))"),
    sampled("torch.Tensor.uniform_", f"torch.empty({N}).uniform_() * 4"),
    sampled("torch.Tensor.uniform_", f"torch.empty({N}).uniform_(-3)"),
    sampled("torch.Tensor.uniform_", f"torch.empty({N}).uniform_(to=3)"),
    sampled("torch.Tensor.uniform_", f"torch.empty({N}).uniform_(array(-1.0), np.float32(2))"),
    sampled("torch.Tensor.normal_", f"torch.empty({N}).normal_(1, 0.5)"),
    sampled("torch.Tensor.normal_", f"torch.empty({N}).normal_(array(1.0), generator=None)"),
    sampled("torch.Tensor.bernoulli_", f"ints({N}).bernoulli_(0.2)", plain=".bernoulli_"),
    sampled("torch.Tensor.exponential_", f"torch.empty({N}).exponential_(lambd=2)"),
    sampled("torch.Tensor.cauchy_", f"torch.empty({N}).cauchy_(1, sigma=0.5)", plain=".cauchy_"),
    sampled("torch.Tensor.log_normal_", f"torch.empty({N}).log_normal_(0, 0.5)"),
    sampled("torch.Tensor.geometric_", f"torch.empty({N}).geometric_(0.4)"),
    sampled("torch.Tensor.random_", f"ints({N}).random_(4)"),
    sampled("torch.Tensor.random_", f"torch.empty({N}).random_(-2, 3)"),
    sampled("torch.Tensor.random_", f"ints({N}).random_().double() / 2**61"),
    case("torch.randperm", "order = torch.randperm(array(50)).tolist(); sorted(order), order == sorted(order)"),
    case("torch.multinomial", "torch.multinomial(array([0.0, 2.0, 0.0]), 2)[0]"),
    case("torch.normal", "mean = floats(3); torch.normal(mean, 0.0) + mean", plain="paddle.normal", forms=False),
    case("torch.bernoulli", "torch.bernoulli(array([1.5]))", expect_error=True),
)

test_argument_forms = table(
    forms("torch.rand", "torch.rand(2, 3, dtype=torch.float64, device='cpu')"),
    forms("torch.randn", "torch.randn(size=(2, 3), dtype=torch.complex64)"),
    forms("torch.rand_like", "torch.rand_like(floats(2), dtype=torch.float64)"),
    forms("torch.randn_like", "torch.randn_like(floats(2), requires_grad=True)"),
    forms("torch.randint", "torch.randint(4, (2,), dtype=torch.uint8)"),
    forms("torch.randint", "torch.randint(1, np.int64(4), (2,))"),
    forms("torch.randint_like", "torch.randint_like(ints(2), 1, 4)"),
    forms("torch.randperm", "torch.randperm(4, dtype=torch.int32)"),
    forms("torch.normal", "torch.normal(floats(2), 2.0)", skip_forms=["out= resized"]),
    forms("torch.normal", "torch.normal(0, 1, (2,), dtype=torch.float64)"),
    forms("torch.bernoulli", "torch.bernoulli(array([0.5]))"),
    forms("torch.multinomial", "torch.multinomial(floats(2, 3, low=1), 2, True)"),
    forms("torch.Tensor.uniform_", "floats(2).uniform_(1, 2)"),
    forms("torch.Tensor.normal_", "floats(2).normal_(1, 2)"),
    forms("torch.Tensor.random_", "ints(2).random_(1, 5)"),
)
