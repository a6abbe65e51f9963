"""The draws of distributions and of random transforms. Each result passes through a module, so that it is compared."""

import torch
from torch import distributions as D
from torch import nn
from torchvision import datasets
from torchvision import transforms as T

show = nn.Identity()


def distributions():
    a, b = torch.rand(2, 3) + 0.5, torch.rand(2, 3) + 1.5
    p = a / 2
    yield from (D.Normal(a, b), D.LogNormal(a, p), D.HalfNormal(a), D.Uniform(a, b), D.Exponential(a))
    yield from (D.Laplace(a, b), D.Cauchy(a, b), D.HalfCauchy(a), D.Gumbel(a, b), D.Pareto(a, b), D.Weibull(a, b))
    yield from (D.Gamma(a, b), D.Chi2(b), D.Beta(a, b), D.Dirichlet(a), D.StudentT(b), D.InverseGamma(b, a))
    yield from (D.FisherSnedecor(b, b), D.Kumaraswamy(a, b), D.ContinuousBernoulli(p))
    yield from (D.Bernoulli(p), D.Binomial(9, p), D.Geometric(p), D.Poisson(b), D.NegativeBinomial(b, p))
    yield from (D.Categorical(p), D.OneHotCategorical(logits=a), D.Multinomial(5, p))
    yield from (D.RelaxedBernoulli(torch.tensor(0.7), p), D.RelaxedOneHotCategorical(torch.tensor(0.7), p))
    yield from (D.MultivariateNormal(a, torch.eye(3) + 0.2), D.LowRankMultivariateNormal(a, torch.ones(3, 2), b))
    yield D.MixtureSameFamily(D.Categorical(p), D.Normal(a, b))


def transforms():
    yield from (T.RandomCrop(8, padding=2), T.RandomCrop((12, 9)), T.RandomResizedCrop(8), T.RandomErasing(0.8))
    yield from (T.RandomHorizontalFlip(), T.RandomVerticalFlip(0.3), T.RandomGrayscale(0.5), T.RandomInvert())
    yield from (T.ColorJitter(0.4, 0.4, 0.4, 0.1), T.GaussianBlur(3), T.RandomErasing(1, value="random"))
    smooth = T.InterpolationMode.BILINEAR
    yield from (T.RandomRotation(30, smooth), T.RandomAffine(20, (0.1, 0.2), (0.8, 1.2), 10, smooth))
    yield from (T.RandomAffine(20, interpolation=smooth), T.RandomPerspective(p=0.8), T.ElasticTransform(5.0, 1.0))
    flips = [T.RandomHorizontalFlip(), T.RandomInvert()]
    yield from (T.RandomApply(flips, 0.6), T.RandomChoice(flips), T.RandomOrder(flips))


def results():
    for distribution in distributions():
        torch.manual_seed(1)
        samples = [distribution.sample(), distribution.sample((4,)), torch.rand(2, 3)]
        yield distribution, samples + ([distribution.rsample((2,))] if distribution.has_rsample else [])
    for transform in transforms():
        torch.manual_seed(1)
        image = torch.rand(3, 12, 14)
        yield transform, [*(transform(image) for _ in range(6)), torch.rand(1), torch.randint(9, (1,))]
    fake = datasets.FakeData(4, (3, 6, 5), transform=T.Compose([T.RandomHorizontalFlip(), T.ToTensor()]))
    yield fake, [torch.as_tensor(part) for sample in fake for part in sample]


if __name__ == "__main__":
    for _, tensors in results():
        show(tensors)
