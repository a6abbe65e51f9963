"""The distributions: their formulas exactly, and their samples in distribution."""

from support.cases import table
from support.distribution_cases import program

REALS, POSITIVES, UNITS = "floats(2, 3)", "positive(2, 3)", "chance(2, 3)"
COUNTS, BITS = "ints(2, 3, high=5).float()", "bools(2, 3).float()"
ONE_HOT, SIMPLEX = "array([[0., 1, 0], [0, 0, 1]])", "floats(2, 3).softmax(-1)"
# The class, its arguments, and a value in its support.
DISTRIBUTIONS = [
    ("Normal", "floats(3), positive(2, 1)", REALS),
    ("Laplace", "floats(3), positive(3)", REALS),
    ("Cauchy", "floats(3), positive(3)", REALS),
    ("Gumbel", "floats(3), positive(3)", REALS),
    ("StudentT", "positive(3) + 2, floats(3), 1.5", REALS),
    ("Uniform", "floats(3, high=0), positive(3) + 1", UNITS),
    ("VonMises", "floats(3), leaf([0.01, 2, 30])", REALS),
    ("GeneralizedPareto", "floats(3, high=0), positive(3), leaf([-0.1, 0, 0.3])", POSITIVES),
    ("Exponential", "positive(3)", POSITIVES),
    ("Gamma", "array([0.3, 1, 4]), positive(3)", POSITIVES),
    ("Chi2", "array([0.5, 2, 5])", POSITIVES),
    ("InverseGamma", "array([2.5, 3, 4]), positive(3)", POSITIVES),
    ("Beta", "positive(3) + 1, positive(3)", UNITS),
    ("Dirichlet", "positive(2, 3) + 1", SIMPLEX),
    ("FisherSnedecor", "positive(3) + 2, positive(3) + 4", POSITIVES),
    ("LogNormal", "floats(3), chance(3)", POSITIVES),
    ("LogisticNormal", "floats(2), positive(2)", SIMPLEX),
    ("HalfNormal", "positive(3)", POSITIVES),
    ("HalfCauchy", "positive(3)", POSITIVES),
    ("Pareto", "chance(3) / 2, positive(3) + 2", POSITIVES),
    ("Weibull", "positive(3), positive(3) + 1", POSITIVES),
    ("Kumaraswamy", "positive(3), positive(3)", UNITS),
    ("Bernoulli", "chance(3)", BITS),
    ("Bernoulli", "logits=floats(3)", BITS),
    ("Geometric", "chance(3)", COUNTS),
    ("Binomial", "5, chance(3)", COUNTS),
    ("Binomial", "array([4, 6, 40]), logits=floats(3)", COUNTS),
    ("NegativeBinomial", "positive(3), logits=floats(3)", COUNTS),
    ("Poisson", "positive(3)", COUNTS),
    ("ContinuousBernoulli", "leaf([0.1, 0.5, 0.8])", UNITS),
    ("ContinuousBernoulli", "logits=leaf([-2, 1.0, 3]), lims=(0.49, 0.51)", UNITS),
    ("Categorical", "positive(3, 4)", "ints(2, 3, high=4)"),
    ("Categorical", "logits=floats(4)", "ints(2, 1, high=4)[0]"),
    ("OneHotCategorical", "logits=floats(2, 3)", ONE_HOT),
    ("OneHotCategoricalStraightThrough", "positive(2, 3)", ONE_HOT),
    ("Multinomial", "4, positive(2, 3)", "array([[1., 3, 0], [2, 1, 1]])"),
    ("RelaxedBernoulli", "positive(), chance(3)", UNITS),
    ("RelaxedOneHotCategorical", "positive(), logits=floats(2, 3)", SIMPLEX),
    ("relaxed_bernoulli.LogitRelaxedBernoulli", "positive(), logits=floats(3)", REALS),
    ("relaxed_categorical.ExpRelaxedCategorical", "positive(), positive(3)", f"{SIMPLEX}.log()"),
    ("MultivariateNormal", "floats(3), covariance(2, 3, 3)", REALS),
    ("MultivariateNormal", "floats(2, 3), precision_matrix=covariance(3, 3)", REALS),
    ("MultivariateNormal", "floats(3), scale_tril=factor(3, 3)", "floats(3)"),
    ("LowRankMultivariateNormal", "floats(2, 3), floats(3, 2), positive(3)", REALS),
    ("Wishart", "positive(2) + 4, covariance(2, 2)", "covariance(2, 2, 2) * 3"),
    ("LKJCholesky", "3, positive(2)", "D.CorrCholeskyTransform()(floats(2, 3) / 4)"),
    ("Independent", "D.Normal(floats(2, 3), positive(3)), 1", REALS),
    ("TransformedDistribution", "D.Normal(floats(3), 1), [D.TanhTransform(), D.AffineTransform(0.5, -0.5)]", UNITS),
    ("TransformedDistribution", "D.Normal(0, positive(1)), D.AffineTransform(floats(3), positive(3), 1)", REALS),
    ("MixtureSameFamily", "D.Categorical(positive(3, 2)), D.Normal(floats(3, 2), positive(2))", REALS),
    ("MixtureSameFamily", "D.Categorical(positive(2, 4)), D.Independent(D.Laplace(floats(2, 4, 3), 1), 1)", REALS),
]

test_formulas = table(
    *(program(name, f"facts(D.{name}({arguments}), {value})") for name, arguments, value in DISTRIBUTIONS)
)
test_argument_forms = table(
    *(
        program(name, f"D.{name}({arguments}, validate_args=True).batch_shape", forms=True, grad=False)
        for name, arguments in {name: arguments for name, arguments, _ in DISTRIBUTIONS}.items()
    )
)
# A share of 20,000 draws differs between two streams by at most 0.005 in standard deviation.
test_samples = table(
    *(
        program(name, f"spread(D.{name}({arguments}), {value})", rtol=0.05, atol=0.025)
        for name, arguments, value in DISTRIBUTIONS
        if name != "Wishart"
    ),
    program("Wishart", "spread(D.Wishart(2.5, covariance(2, 2)), covariance(2, 2) * 2)", atol=0.025, grad=False),
    program("Gamma", "spread(D.Gamma(leaf([0.02, 0.5, 3, 40, 2000]), 1), array([0, 0.3, 3, 40, 2000]))", atol=0.02),
    program("Dirichlet", "spread(D.Dirichlet(array([0.05, 0.1, 0.2])), array([0.5, 0.5, 0.5]) / 2)", atol=0.025),
    program("Categorical", "spread(D.Categorical(array([0, 1.0, 0, 3])), array([0, 1, 2, 3])[:1])", atol=0),
)

_METHODS = {
    "sample": "sample((2,)).shape",
    "rsample": "rsample((2,)).shape",
    "sample_n": "sample_n(2).shape",
    "log_prob": "log_prob(floats(3))",
    "cdf": "cdf(floats(3))",
    "icdf": "icdf(chance(3))",
    "entropy": "entropy()",
    "perplexity": "perplexity()",
    "expand": "expand(torch.Size([2, 3])).loc",
    "support": "support.event_dim",
    **{name: name for name in ("mean", "mode", "variance", "stddev", "batch_shape", "event_shape")},
}
test_members = table(
    *(
        program(f"Distribution.{name}", f"d = D.Normal(floats(3), positive(3))\nd.{use}, [d][0].{use}", forms=True)
        for name, use in _METHODS.items()
    ),
    program("Distribution.enumerate_support", "D.Bernoulli(chance(3)).enumerate_support(False)", forms=True),
    program(
        "Distribution.set_default_validate_args",
        """
        D.Distribution.set_default_validate_args(False)
        result = D.Normal(0, -1).scale, D.Uniform(0, 1).log_prob(array([2.0, 0.5])), D.Normal(0, 1).log_prob(1.5)
        D.Distribution.set_default_validate_args(True)
        """,
    ),
)

test_edges = table(
    program("Normal", "facts(D.Normal(0, 1), ints(2))"),
    program("Normal", "facts(D.Normal(floats(3, dtype='float64'), 0.1), floats(3, dtype='float64'))"),
    program(
        "Normal", "[repr(D.Normal(0, 1)), repr(D.Normal(floats(3), 1)), repr(D.Independent(D.Bernoulli(chance(2)), 1))]"
    ),
    program("Normal", "d = D.Normal(floats(3), 1)\ntorch.Size([2]) + d.batch_shape + (1,), d.batch_shape.numel()"),
    program(
        "Categorical", "D.Categorical(logits=floats(3)).log_prob(array(1))", plain="paddle.distribution.Categorical"
    ),
    program(
        "Categorical",
        """
        d = D.Categorical(logits=floats(2, 4).masked_fill(array([False, True, False, False]), -torch.inf))
        d.probs == 0, d.entropy(), d.log_prob(array([[0], [3], [2]])), D.kl_divergence(d, d).detach()
        """,
    ),
    program("Categorical", "D.Categorical(logits=floats(2, 3) * 100).log_prob(array([[0.0], [1], [2]]))"),
    program("Categorical", "D.Categorical(torch.ones(2, 50257)).entropy(), D.Categorical(array([1, 3])).probs"),
    program("Categorical", "D.Categorical(positive(2, 3)).log_prob(ints(0, 2)).shape"),
    program("Bernoulli", "D.Bernoulli(array([0.0, 1.0, 0.5])).log_prob(array([[0.0], [1.0]])), D.Bernoulli(0.5).mode"),
    program("Bernoulli", "D.Bernoulli(logits=leaf([-200.0, 0, 200])).log_prob(array([[0.0], [1.0]]))"),
    program("Gamma", "d = D.Gamma(positive(3), positive(3))\nd.log_prob(positive(3)), d.entropy(), d.mode"),
    program("Gamma", "bool((D.Gamma(1e-4, 1).sample((100,)) > 0).all())"),
    program("Dirichlet", "d = D.Dirichlet(torch.full((4,), 1e-3))\nbool(d.log_prob(d.sample((50,))).isfinite().all())"),
    program("Beta", "D.Beta(array([0.5, 0.5, 2, 0.2]), array([0.5, 2, 0.5, 0.7])).mode"),
    program("StudentT", "d = D.StudentT(array([0.5, 1.5, 3]))\nd.mean, d.variance"),
    program("Pareto", "d = D.Pareto(1, array([0.5, 1.5, 3]))\nd.mean, d.variance"),
    program("Geometric", "D.Geometric(array([1.0, 0.5])).log_prob(array([0.0, 0]))"),
    program(
        "MultivariateNormal", "D.MultivariateNormal(floats(2, 1, 3), covariance(4, 3, 3)).log_prob(floats(5, 1, 1, 3))"
    ),
    *(
        program(name, f"D.{name}({arguments}){use}", expect_error=True)
        for name, arguments, use in [
            ("Normal", "0, -1", ""),
            ("Normal", "float('nan'), 1", ""),
            ("Normal", "0, 1", ".log_prob(0.5)"),
            ("Normal", "floats(3), 1", ".log_prob(floats(2))"),
            ("Uniform", "1, 0", ""),
            ("Bernoulli", "0.5, 0.5", ""),
            ("Bernoulli", "0.5", ".log_prob(array(0.5))"),
            ("Geometric", "0.0", ""),
            ("Categorical", "array([1.0, -0.5])", ""),
            ("Categorical", "positive(3)", ".log_prob(array(3))"),
            ("Categorical", "positive(3), validate_args=False", ".log_prob(array(300000))"),
            ("OneHotCategorical", "logits=array([float('nan'), 0])", ""),
            ("MultivariateNormal", "floats(2), array([[1.0, 2], [2, 1]])", ""),
            ("Beta", "0, 1", ""),
        ]
    ),
)

test_programs = table(
    program(
        "Normal",
        """
        import torch.distributions.categorical as classes
        from torch.distributions import kl, transforms
        from torch.distributions.normal import Normal
        p = torch.distributions.normal.Normal(floats(2), 1)
        [kl.kl_divergence(p, Normal(0, 2)), transforms.ExpTransform()(p.mean), isinstance(p, D.ExponentialFamily),
         classes.Categorical(positive(2)).probs, getattr(D, "Laplace")(0, 1).stddev]
        """,
    ),
    program(
        "Normal",
        """
        import os.path as utils
        from torch.distributions import *
        Normal(0, 1).entropy(), utils.join("a", "b")
        """,
    ),
    program(
        "Categorical",
        """
        class Actions(D.Categorical):
            def sample(self):
                return super().sample().unsqueeze(-1)
            def log_probs(self, actions):
                return super().log_prob(actions.squeeze(-1)).view(actions.size(0), -1).sum(-1).unsqueeze(-1)
            def mode(self):
                return self.probs.argmax(dim=-1, keepdim=True)
        def act(policy):
            return policy.mode(), policy.log_probs(policy.mode()), policy.sample().shape, policy.entropy().mean()
        act(Actions(logits=floats(4, 3)))
        """,
    ),
    program(
        "TransformedDistribution",
        """
        class Squash(D.transforms.Transform):
            domain, codomain, bijective, sign = constraints.real, constraints.interval(-1.0, 1.0), True, 1
            def _call(self, x):
                return x.tanh()
            def _inverse(self, y):
                raise AssertionError("the cache holds it")
            def log_abs_det_jacobian(self, x, y):
                return 2.0 * (np.log(2.0) - x - F.softplus(-2.0 * x))
        class Squashed(D.transformed_distribution.TransformedDistribution):
            def __init__(self, loc, scale):
                self.loc = loc
                super().__init__(D.Normal(loc, scale), [Squash(cache_size=1)])
            @property
            def mean(self):
                return self.transforms[0](self.loc)
        d = Squashed(floats(3) * 20, 1.0)
        d.log_prob(d.mean), bool(d.log_prob(d.rsample()).isfinite().all()), answer(lambda: d.expand((2, 3)))
        """,
    ),
    program(
        "Distribution",
        """
        class Triangle(D.Distribution):
            arg_constraints, support, has_rsample = {"top": constraints.positive}, constraints.nonnegative, True
            def __init__(self, top):
                self.top = top
                super().__init__(batch_shape=top.size(), validate_args=True)
            def expand(self, batch_shape, _instance=None):
                new = self._get_checked_instance(Triangle, _instance)
                new.top = self.top.expand(batch_shape)
                super(Triangle, new).__init__(torch.Size(batch_shape), validate_args=False)
                return new
            def rsample(self, sample_shape=torch.Size()):
                return self.top * torch.rand(self._extended_shape(sample_shape)).sqrt()
            def log_prob(self, value):
                self._validate_sample(value)
                return (2 * value / self.top**2).log()
        facts(Triangle(positive(3)), chance(3) / 2)
        """,
    ),
    program(
        "ExponentialFamily",
        """
        class Waiting(D.ExponentialFamily):
            arg_constraints, _mean_carrier_measure = {}, 0
            def __init__(self, rate):
                self.rate = rate
                super().__init__(rate.shape)
            @property
            def _natural_params(self):
                return (-self.rate,)
            def _log_normalizer(self, x):
                return -torch.log(-x)
        Waiting(positive(3)).entropy(), D.kl_divergence(Waiting(positive(3)), Waiting(positive(3)))
        """,
    ),
    program(
        "Normal",
        """
        loc = nn.Parameter(array([0.0, 1.0]))
        d, optimizer = D.Normal(loc, 1.0), torch.optim.SGD([loc], lr=0.1)
        for _ in range(3):
            optimizer.zero_grad()
            (-d.log_prob(array([2.0, -1.0])).sum()).backward()
            optimizer.step()
        d.mean
        """,
        grad=False,
    ),
)
