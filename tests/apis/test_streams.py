"""From one seed, whatever draws on the host gives torch's numbers: layers, distributions, loaders and transforms."""

from support.cases import table
from support.streams import drawn
from support.vision_cases import IMPORTS

TURNED = "floats(5, 4, 3, 2).transpose(0, 2)"


def initialised(name, arguments=""):
    shapes = "(torch.empty(3, 4), torch.empty(9, 7), torch.empty(7, 9, dtype=torch.float64).t())"
    return drawn(f"torch.nn.init.{name}", f"[nn.init.{name}(x, {arguments}) for x in {shapes}]")


def layer(name, arguments, *inputs):
    calls = "".join(f", net({input})" for input in inputs)
    return drawn(f"torch.nn.{name}", f"dict(net.state_dict()){calls}", f"net = nn.{name}({arguments})", atol=2e-5)


test_initialisers = table(
    *map(initialised, ("uniform_", "normal_", "xavier_uniform_", "xavier_normal_", "kaiming_uniform_")),
    *map(initialised, ("kaiming_normal_", "orthogonal_", "trunc_normal_")),
    initialised("trunc_normal_", "0.1, 0.5, -0.3, 0.5"),
    initialised("trunc_normal_", "0, 1, 1, 3, torch.Generator()"),
    initialised("sparse_", "0.3"),
)

test_dropout = table(
    *(
        drawn(
            f"torch.nn.functional.{name}", f"[F.{name}(x, p, True) for x in {inputs} for p in (0, 0.3, 1)]", grad=True
        )
        for name, inputs in {
            "dropout": f"(floats(70, 500), {TURNED}, floats(6, 5)[:, 1:], floats(4, dtype='float64'), floats())",
            "dropout1d": "(floats(3, 4), floats(3, 4, 2))",
            "dropout2d": f"[{TURNED}]",
            "dropout3d": f"({TURNED}, floats(2, 3, 1, 2, 2))",
            "alpha_dropout": f"[{TURNED}]",
            "feature_alpha_dropout": f"[{TURNED}]",
        }.items()
    ),
    drawn("torch.nn.functional.dropout", f"F.dropout({TURNED}, 0.3, inplace=True)"),
    drawn("torch.nn.functional.dropout", "F.dropout(floats(40, dtype='bfloat16'), 0.3)"),
    drawn("torch.nn.functional.rrelu", f"F.rrelu({TURNED}, training=True)", grad=True),
    drawn("torch.nn.functional.gumbel_softmax", f"F.gumbel_softmax({TURNED})"),
    drawn(
        "torch.nn.functional.scaled_dot_product_attention",
        "[F.scaled_dot_product_attention(x, x, x, None, 0.3, causal) for causal in (False, True)]",
        "x = floats(2, 5, 3, 4).transpose(1, 2)",
    ),
    *(
        drawn(
            "torch.utils.checkpoint.checkpoint",
            "x.grad",
            f"""
            from torch.utils.checkpoint import checkpoint
            x = leaf([1.0] * 20)
            F.dropout(checkpoint(lambda x: F.dropout(x * x) * x, x, use_reentrant={reentrant})).sum().backward()
            """,
        )
        for reentrant in (False, True)
    ),
)

PACKED = "nn.utils.rnn.pack_padded_sequence(floats(5, 3, 4), [2, 5, 3], enforce_sorted=False)"
test_layers = table(
    layer("Linear", "7, 5"),
    layer("Bilinear", "2, 3, 4"),
    layer("ConvTranspose2d", "4, 6, 3, groups=2"),
    layer("Embedding", "7, 5, 2"),
    layer("EmbeddingBag", "7, 5"),
    drawn("torch.nn.LazyLinear", "nn.LazyLinear(5)(floats(2, 3))"),
    layer("GRUCell", "3, 4"),
    layer("LSTM", "4, 5, 3, dropout=0.4, bidirectional=True", "floats(5, 3, 4)"),
    layer("LSTM", "4, 5, 2, dropout=0.4, proj_size=2", "floats(5, 3, 4)"),
    drawn("torch.nn.GRU", f"nn.GRU(4, 5, 2, dropout=0.4, bidirectional=True)({PACKED})[0].data", grad=True),
    drawn("torch.nn.RNN", "F.dropout(nn.RNN(4, 5, 2, batch_first=True, dropout=0.4)(floats(3, 6, 4))[0])"),
    drawn("torch.nn.LSTM", "F.dropout(nn.LSTM(4, 5, 2, batch_first=True, dropout=0.4)(floats(3, 6, 4))[0])"),
    layer(
        "MultiheadAttention", "4, 2, 0.3, add_bias_kv=True, kdim=3", "floats(3, 2, 4), floats(5, 2, 3), floats(5, 2, 4)"
    ),
    *(
        layer("Transformer", f"8, 2, 2, 1, 6, 0.2, {options}", "floats(3, 3, 8), floats(3, 3, 8)")
        for options in ("", "batch_first=True", "batch_first=True, norm_first=True")
    ),
    layer("FractionalMaxPool3d", "2, 3", "floats(2, 2, 7, 7, 7)"),
    drawn("torch.nn.utils.spectral_norm", "nn.utils.spectral_norm(nn.Linear(20, 3))(floats(20))"),
    *(
        drawn(
            f"torch.nn.utils.prune.{name}",
            f"[prune.{name}(nn.Linear(5, 6), 'weight', amount{rest}).weight for amount in (0, 0.5)]",
            "from torch.nn.utils import prune",
        )
        for name, rest in (("random_unstructured", ""), ("random_structured", ", 0"))
    ),
    drawn("torch.svd_lowrank", "torch.svd_lowrank(floats(9, 8), 3, 0)[1]"),
)

A, P, SHAPE = "floats(3, low=0.2, high=4)", "floats(3, low=0.1, high=0.9)", "torch.eye(3) + 0.3"
DISTRIBUTIONS = {
    **dict.fromkeys(("Normal", "LogNormal", "Laplace", "Cauchy", "Gumbel", "Gamma", "Beta", "Weibull"), f"{A}, {A}"),
    **dict.fromkeys(("FisherSnedecor", "Kumaraswamy", "InverseGamma", "VonMises", "LogisticNormal"), f"{A}, {A}"),
    **dict.fromkeys(("Exponential", "Chi2", "StudentT", "Dirichlet", "Poisson", "HalfNormal", "HalfCauchy"), A),
    **dict.fromkeys(("Bernoulli", "Geometric", "Categorical", "OneHotCategorical", "ContinuousBernoulli"), P),
    **dict.fromkeys(("Binomial", "NegativeBinomial", "Multinomial"), f"40, {P}"),
    **dict.fromkeys(("RelaxedBernoulli", "RelaxedOneHotCategorical"), f"array(0.7), {P}"),
    "Uniform": f"-1, {A}",
    "Pareto": f"{A}, {A} + 1",
    "MultivariateNormal": f"{A}, {SHAPE}",
    "LowRankMultivariateNormal": f"{A}, floats(3, 2), {A}",
    "LKJCholesky": f"4, {A}",
    "MixtureSameFamily": f"D.Categorical({P}), D.Normal({A}, 1)",
}
test_distributions = table(
    *(
        drawn(
            f"torch.distributions.{name}",
            "d.sample(), d.sample((7,))",
            f"import torch.distributions as D\nd = D.{name}({arguments})",
            rtol=1e-3,
        )
        for name, arguments in DISTRIBUTIONS.items()
    )
)

DATA = """
import random
from torch.utils import data
class Noisy(data.Dataset):
    def __len__(self):
        return 6
    def __getitem__(self, index):
        return index, torch.rand(()), np.random.rand(), random.random()
class Eager(data.Sampler):
    def __iter__(self):
        return iter(torch.randperm(6).tolist())
def epochs(loader):
    return [list(loader) for _ in range(2)]
own = torch.Generator().manual_seed(3)
"""
test_data = table(
    *(
        drawn(f"torch.utils.data.{call.partition('(')[0]}", f"epochs(data.{call})", DATA)
        for call in (
            "RandomSampler(range(9))",
            "RandomSampler(range(9), False, 20, own)",
            "RandomSampler(range(9), True, 70)",
            "SubsetRandomSampler(range(5, 20))",
            "WeightedRandomSampler([1, 2, 3, 4], 9)",
            "WeightedRandomSampler([1, 2, 3, 4], 3, False)",
            "DistributedSampler(range(9), 2, 1, seed=5)",
            "DataLoader(Noisy(), 4, True)",
            "DataLoader(Noisy(), 2, True, generator=own)",
            "DataLoader(Noisy(), None, sampler=Eager())",
            "DataLoader(Noisy(), None, sampler=Eager(), num_workers=1)",
            "DataLoader(Noisy(), 2, True, num_workers=2)",
            "DataLoader(Noisy(), 4, True, num_workers=2, persistent_workers=True, generator=own)",
        )
    ),
    drawn("torch.utils.data.random_split", "[part.indices for part in data.random_split(range(9), [4, 5])]", DATA),
)

IMAGE = f"{IMPORTS}from torchvision.transforms import v2\n"
IMAGE += "image = ints(3, 14, 18, high=256, dtype='uint8')\n"
TRANSFORMS = (
    *("RandomCrop(9, 2)", "RandomCrop((14, 9))", "RandomCrop((14, 18))", "RandomHorizontalFlip()"),
    *("RandomResizedCrop(6, interpolation=T.InterpolationMode.NEAREST)", "RandomGrayscale(0.5)", "RandomInvert()"),
    *("ColorJitter(0.4, 0.4, 0.4)", "GaussianBlur(3)", "RandomRotation(30)", "RandomAffine(9, (0.2, 0.1), (1, 2), 5)"),
    *("RandomPerspective()", "ElasticTransform(9.0, 1.0)", "RandomErasing()", "RandomApply([T.Pad(1)])"),
    *("RandomChoice([T.Pad(1), T.Pad(2)])", "RandomOrder([T.Pad(2), T.CenterCrop(5)])"),
    *("AutoAugment()", "RandAugment()", "TrivialAugmentWide()", "AugMix()"),
)
# A mean hides the rounding of single pixels, and tells each choice from the others.
MEANS = "[step(image).float()[:, :5, :4].mean((1, 2)) for _ in range(8)]"
test_vision = table(
    *(
        drawn(f"torchvision.{space}.{call.partition('(')[0]}", MEANS, f"{IMAGE}step = {alias}.{call}", atol=1.5)
        for space, alias in (("transforms", "T"), ("transforms.v2", "v2"))
        for call in TRANSFORMS
    ),
    drawn("torchvision.transforms.RandomErasing", "T.RandomErasing(1, value='random')(floats(3, 9, 9))", IMAGE),
    drawn("torchvision.transforms.v2.GaussianNoise", "v2.GaussianNoise()(floats(3, 4, 4))", IMAGE),
    *(
        drawn(
            f"torchvision.transforms.v2.{name}", f"v2.{name}(num_classes=3)(floats(2, 1, 6, 9), array([0, 2]))", IMAGE
        )
        for name in ("MixUp", "CutMix")
    ),
    drawn("torchvision.ops.stochastic_depth", "torchvision.ops.stochastic_depth(floats(9, 2), 0.4, 'row')", IMAGE),
    drawn("torchvision.ops.drop_block2d", "torchvision.ops.drop_block2d(floats(1, 2, 7, 7), 0.4, 3)", IMAGE),
    drawn("torchvision.datasets.FakeData", "torchvision.datasets.FakeData(3, (1, 4, 4))[2][1]", IMAGE),
    *(
        drawn(f"torchvision.models.{name}", f"torchvision.models.{name}(num_classes=2).state_dict()['{key}']", IMAGE)
        for name, key in (("squeezenet1_1", "classifier.1.weight"), ("mobilenet_v3_small", "features.0.0.weight"))
    ),
)
