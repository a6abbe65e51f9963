"""`train.py MODEL STEPS WARM_UP` prints the resident memory along a run, as JSON. It is written for torch."""

import importlib
import json
import os
import sys

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint
from torchvision.models import resnet


def descend(optimizer, loss):
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss


def narrow_resnet18():
    """All its layers, an eighth as wide."""
    model = resnet.resnet18(num_classes=4)
    model.conv1, model.bn1, model.inplanes = nn.Conv2d(3, 8, 7, 2, 3, bias=False), nn.BatchNorm2d(8), 8
    for number, (width, stride) in enumerate([(8, 1), (16, 2), (32, 2), (64, 2)], 1):
        setattr(model, f"layer{number}", model._make_layer(resnet.BasicBlock, width, 2, stride))
    model.fc = nn.Linear(64, 4)
    return model, torch.randn(4, 3, 32, 32), torch.arange(4)


def resnet18():
    model, images, labels = narrow_resnet18()
    optimizer = torch.optim.SGD(model.parameters(), 0.01, momentum=0.9, weight_decay=1e-4)
    return lambda: descend(optimizer, F.cross_entropy(model(images + torch.randn_like(images)), labels))


def resnet18_without_backward():
    model, images, labels = narrow_resnet18()
    return lambda: F.cross_entropy(model.eval()(images), labels)


class Block(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.mix, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width), nn.Dropout(0.1))

    def forward(self, x):
        heads = [part.unflatten(-1, (2, -1)).transpose(1, 2) for part in self.mix(self.norms[0](x)).chunk(3, -1)]
        x = x + self.out(F.scaled_dot_product_attention(*heads, is_causal=True).transpose(1, 2).flatten(2))
        x += self.mlp(self.norms[1](x.clone()))
        return x


def text():
    start = torch.randint(32, (4, 1))
    letters = (start + torch.arange(17)) % 32
    return letters[:, :-1], letters[:, 1:].flatten()


def gpt():
    model = nn.ModuleList([nn.Embedding(32, 32), Block(32), Block(32), nn.Linear(32, 32)])
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3)

    def step():
        letters, following = text()
        x = checkpoint(model[1], model[0](letters), use_reentrant=False)
        x = checkpoint(model[2], x, use_reentrant=True)
        return descend(optimizer, F.cross_entropy(model[3](x).flatten(0, 1), following))

    return step


def lstm():
    model = nn.ModuleList([nn.Embedding(32, 16), nn.LSTM(16, 16, 2, batch_first=True, dropout=0.1), nn.Linear(16, 32)])
    optimizer, hidden = torch.optim.Adam(model.parameters(), 1e-2), [None]

    def step():
        letters, following = text()
        output, state = model[1](model[0](letters), hidden[0])
        output.register_hook(lambda gradient: gradient.clamp(-1, 1))
        hidden[0] = tuple(part.detach() for part in state)
        loss = F.nll_loss(F.log_softmax(model[2](output).flatten(0, 1), -1), following)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        return loss

    return step


def gan():
    maker = nn.Sequential(
        nn.ConvTranspose2d(8, 8, 4), nn.BatchNorm2d(8), nn.ReLU(True), nn.ConvTranspose2d(8, 1, 4, 2, 1)
    )
    critic = nn.Sequential(
        nn.utils.spectral_norm(nn.Conv2d(1, 8, 4, 2, 1)), nn.LeakyReLU(0.2, True), nn.Conv2d(8, 1, 4), nn.Sigmoid()
    )
    optimizers = [torch.optim.Adam(part.parameters(), 2e-4, (0.5, 0.999)) for part in (maker, critic)]

    def judged(images, label):
        verdict = critic(images).view(-1)
        return F.binary_cross_entropy(verdict, torch.full_like(verdict, label))

    def step():
        made = maker(torch.randn(8, 8, 1, 1)).tanh()
        descend(optimizers[1], judged(torch.rand(8, 1, 8, 8), 1.0) + judged(made.detach(), 0.0))
        return descend(optimizers[0], judged(made, 1.0))

    return step


def pinn():
    return importlib.import_module("equation").burgers()  # whose import turns higher derivatives on


def resident():
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


if __name__ == "__main__":
    torch.manual_seed(0)
    steps, warm_up = map(int, sys.argv[2:])
    step, readings, losses = globals()[sys.argv[1]](), [], {}
    for number in range(steps + 1):
        losses["last" if number else "first"] = step().item()
        if number >= warm_up and (number - warm_up) % ((steps - warm_up) // 40) == 0:
            readings.append((number, resident()))
    print(json.dumps({"readings": readings, **losses}))
