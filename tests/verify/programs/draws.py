"""Every way to draw random numbers. Each result passes through a module, so that it is compared."""

import random

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils import data
from torch.utils.checkpoint import checkpoint

show = nn.Identity()


class Noisy(data.Dataset):
    def __len__(self):
        return 6

    def __getitem__(self, index):
        return torch.tensor([index, random.random(), np.random.rand(), torch.rand(1).item()])


def tensors():
    x = torch.rand(4, 6)
    show([x, torch.randn(5), torch.randn_like(x), torch.rand_like(x), torch.rand(3, dtype=torch.float64)])
    show([torch.randint(3, 90, (7,)), torch.randint(2**40, (3,)), torch.randint_like(x, 9), torch.randperm(12)])
    show([torch.normal(x, 2.0), torch.normal(x, x), torch.normal(1.0, 2.0, (5,)), torch.bernoulli(x)])
    show([torch.multinomial(x, 1), torch.multinomial(x, 3), torch.multinomial(x[0], 9, replacement=True)])
    show([torch.poisson(x * 9), torch.binomial(torch.full_like(x, 9), x)])
    show([x.clone().uniform_(-2, 3), x.clone().normal_(1, 3), x.clone().bernoulli_(0.3), x.clone().random_(5, 50)])
    show([x.clone().exponential_(2), x.clone().cauchy_(), x.clone().log_normal_(), x.clone().geometric_(0.3)])
    show([x.clone().t().normal_(), x.clone()[:, 1].uniform_()])
    show([nn.init.trunc_normal_(x.clone()), nn.init.orthogonal_(x.clone()), nn.init.kaiming_uniform_(x.clone())])


def layers():
    x = torch.randn(2, 3, 4, 4)
    show([F.dropout(x, 0.3), F.dropout(x.transpose(1, 3), 0.3), F.dropout(x.clone(), 0.6, inplace=True)])
    show([F.dropout2d(x, 0.4), F.alpha_dropout(x, 0.3, True), F.rrelu(x, training=True), F.gumbel_softmax(x)])
    show(F.scaled_dot_product_attention(x, x, x, dropout_p=0.4, is_causal=True))
    block = nn.Sequential(nn.Linear(4, 4), nn.Dropout(0.5))
    checkpoint(block, x, use_reentrant=False).square().sum().backward()


def sequences():
    x = torch.randn(3, 5, 4)
    nn.LSTM(4, 4, 3, dropout=0.4, batch_first=True)(x)
    nn.GRU(4, 2, 2, dropout=0.4, bidirectional=True)(x)
    nn.RNN(4, 4, 2, dropout=0.4)(x[0])
    nn.LSTM(4, 4, 2, dropout=0.4)(nn.utils.rnn.pack_padded_sequence(x, [2, 3, 1, 3, 2], enforce_sorted=False))
    attention = nn.MultiheadAttention(4, 2, dropout=0.3)
    attention(x, x, x)
    attention(x, x, x, need_weights=False)
    model = nn.Transformer(4, 2, 2, 2, 8, dropout=0.2, batch_first=True)
    padding = torch.arange(5) >= torch.tensor([[5], [3], [4]])
    model(x, x, src_key_padding_mask=padding).square().sum().backward()
    with torch.no_grad():
        model.eval()(x, x)


def seeds():
    show(torch.tensor([random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random()]))
    torch.manual_seed(5)
    first, state = torch.rand(3), torch.get_rng_state()
    second = torch.rand(3)
    torch.set_rng_state(state)
    assert torch.equal(second, torch.rand(3)) and not torch.equal(first, second) and torch.initial_seed() == 5
    assert torch.equal(first, torch.rand(3, generator=torch.Generator().manual_seed(5)))
    torch.seed()
    show([first, second, torch.rand(3)])


def loaders():
    part, _ = data.random_split(Noisy(), [4, 2], torch.Generator().manual_seed(1))
    for loader in (
        data.DataLoader(part, 2, shuffle=True, generator=torch.Generator().manual_seed(2)),
        data.DataLoader(Noisy(), 2, shuffle=True, num_workers=2),
        data.DataLoader(Noisy(), 3, sampler=data.RandomSampler(Noisy(), True, 9)),
        data.DataLoader(Noisy(), 3, sampler=data.SubsetRandomSampler([1, 2, 4, 5])),
        data.DataLoader(Noisy(), 3, sampler=data.WeightedRandomSampler([1, 2, 3, 4, 5, 6], 6)),
    ):
        show([list(loader), list(loader)])


if __name__ == "__main__":
    for part in (tensors, layers, sequences, seeds, loaders):
        part()
