"""`kl_divergence` for every pair of classes that has one."""

from support.cases import table
from support.distribution_cases import program

ON_NUMBERS = {
    "Normal": "floats(3), positive(3)",
    "Laplace": "floats(3), positive(3)",
    "Cauchy": "floats(3), positive(3)",
    "Gumbel": "floats(3), positive(3)",
    "Exponential": "positive(3)",
    "Gamma": "positive(3), positive(3)",
    "Pareto": "chance(3) / 2, positive(3) + 2",
    "Beta": "positive(3), positive(3)",
    "ContinuousBernoulli": "leaf([0.1, 0.6, 0.8]) + chance() / 10",
    "Uniform": "leaf([0.1, 0.3, 0.5]) * chance(), leaf([0.6, 0.7, 0.9])",
    "HalfNormal": "positive(3)",
    "LogNormal": "floats(3), positive(3)",
    "Bernoulli": "chance(3)",
    "Binomial": "4, chance(3)",
    "Geometric": "chance(3)",
    "Poisson": "positive(3)",
}
EVERY_Q = ", ".join(f"{name!r}: D.{name}({arguments})" for name, arguments in ON_NUMBERS.items())
FULL, LOW_RANK = (
    "D.MultivariateNormal(floats(3), covariance(2, 3, 3))",
    "D.LowRankMultivariateNormal(floats(2, 3), floats(3, 2), positive(3))",
)
PAIRS = [
    *((p, q) for p in (FULL, LOW_RANK) for q in (FULL, LOW_RANK)),
    *(
        (same, same)
        for same in (
            "D.Categorical(logits=floats(2, 3))",
            "D.OneHotCategorical(positive(3))",
            "D.Dirichlet(positive(2, 3))",
            "D.Independent(D.Normal(floats(2, 3), positive(3)), 1)",
            "D.TransformedDistribution(D.Normal(floats(3), 1), D.TanhTransform())",
        )
    ),
    ("D.Categorical(array([[0, 0.5, 0.5], [0.5, 0.5, 0]]))", "D.Categorical(array([0, 0.2, 0.8]))"),
    ("D.Bernoulli(array([0, 0, 0.5, 0.5, 1]))", "D.Bernoulli(array([0, 1, 0, 0.2, 1]))"),
    ("D.Uniform(array([-1.0, 0, 0]), array([1.0, 1, 3]))", "D.Uniform(0, 2)"),
    ("D.Beta(2, 3)", "D.Uniform(array([-1.0, 0, 0.5]), array([2.0, 1, 3]))"),
    ("D.Pareto(1, array([0.5, 1.5, 3]))", "D.Normal(0, 1)"),
]

test_divergences = table(
    *(
        program(
            "kl_divergence",
            f"p = D.{name}({arguments})\n"
            f"{{name: answer(lambda: D.kl_divergence(p, q)) for name, q in {{{EVERY_Q}}}.items()}}",
        )
        for name, arguments in ON_NUMBERS.items()
    ),
    *(program("kl_divergence", f"D.kl_divergence({p}, {q})") for p, q in PAIRS),
    program("kl_divergence", "D.kl.kl_divergence(D.Normal(floats(3), 1), D.Normal(0, positive(2, 1)))", forms=True),
    program(
        "kl_divergence",
        "D.kl_divergence(D.Wishart(array(4.0), covariance(2, 2)), D.Wishart(array(3.0), covariance(2, 2)))",
        grad=False,
    ),
    program(
        "register_kl",
        """
        class Prior(D.Normal):
            pass
        before = D.kl_divergence(D.Normal(1, 2), Prior(0, 1))
        @D.kl.register_kl(D.Normal, Prior)
        def squared_gap(p, q):
            return (p.loc - q.loc) ** 2
        before, D.kl_divergence(D.Normal(1, 2), Prior(0, 1)), D.kl_divergence(Prior(1, 2), D.Normal(0, 1))
        """,
        forms=True,
    ),
)
