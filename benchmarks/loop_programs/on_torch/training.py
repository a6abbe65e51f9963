"""Optimizers, graphs and tables."""

import torch
import torch.nn.functional as F
from inputs import Loop, distinct, floats, integers
from torch import nn

from . import filled, mlp


def clipped_step() -> Loop:
    model, criterion = mlp(16, 10), nn.CrossEntropyLoss()
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3, weight_decay=0.01)
    features, labels = torch.tensor(floats(0, 32, 16)), torch.tensor(integers(1, 10, 32))

    def run() -> dict:
        total, right = 0.0, 0
        for _ in range(5):
            optimizer.zero_grad()
            logits = model(features)
            loss = criterion(logits, labels)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 0.1)
            optimizer.step()
            total += loss.item()
            right += (logits.argmax(1) == labels).sum().item()
        return {"loss": total, "right": right}

    return run


def own_optimizer() -> Loop:
    model, features, wanted = mlp(16, 1), torch.tensor(floats(0, 32, 16)), torch.tensor(floats(1, 32, 1))
    moments = [(p, torch.zeros_like(p), torch.zeros_like(p)) for p in model.parameters()]

    def run() -> dict:
        for _ in range(5):
            model.zero_grad()
            loss = F.mse_loss(model(features), wanted)
            loss.backward()
            with torch.no_grad():
                for parameter, mean, square in moments:
                    gradient = parameter.grad
                    mean.mul_(0.9).add_(gradient, alpha=0.1)
                    square.mul_(0.99).addcmul_(gradient, gradient, value=0.01)
                    parameter.addcdiv_(mean, square.sqrt().add_(1e-6), value=-1e-3)
        return {"loss": loss}

    return run


def graph_convolution() -> Loop:
    layers = filled(nn.ModuleList([nn.Linear(16, 16), nn.Linear(16, 4)]))
    optimizer = torch.optim.Adam(layers.parameters(), lr=0.01)
    features, edges = torch.tensor(floats(0, 50, 16)), torch.tensor(integers(1, 50, 2, 200))
    labels, is_known = torch.tensor(integers(2, 4, 50)), torch.tensor(integers(3, 2, 50) == 0)

    def run() -> dict:
        for _ in range(4):
            x, (source, target) = features, edges
            degree = torch.ones(x.size(0)).index_add_(0, target, torch.ones(target.size(0))).pow(-0.5)
            weights = (degree[source] * degree[target]).unsqueeze(-1)
            for layer in layers:
                x = layer(x)
                x = torch.zeros_like(x).index_add_(0, target, x[source] * weights).tanh()
            loss = F.nll_loss(F.log_softmax(x, dim=1)[is_known], labels[is_known])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        return {"loss": loss}

    return run


def graph_attention() -> Loop:
    features, vector = torch.tensor(floats(0, 50, 16)), torch.tensor(floats(1, 32))
    source, target = torch.tensor(integers(2, 50, 200)), torch.tensor(integers(3, 50, 200))

    def run() -> dict:
        x = features
        for _ in range(10):
            scores = F.leaky_relu(torch.cat([x[source], x[target]], dim=-1) @ vector, 0.2)
            scores = (scores - scores.max()).exp()
            totals = scores.new_zeros(50).scatter_add_(0, target, scores)
            messages = x.index_select(0, source) * (scores / totals[target]).unsqueeze(-1)
            x = x.new_zeros(50, 16).scatter_add_(0, target.unsqueeze(-1).expand_as(messages), messages)
        return {"features": x}

    return run


def memory_bank() -> Loop:
    bank, visits, features = torch.tensor(floats(0, 5000, 32)), torch.zeros(5000), torch.tensor(floats(1, 16, 32))
    batches = torch.tensor(distinct(2, 5000, 320)).view(20, 16)

    def run() -> dict:
        for index in batches:
            bank[index] = F.normalize(0.5 * bank[index] + 0.5 * features, dim=1)
            visits[index] += 1
        return {"rows": bank[index], "visits": visits.sum()}

    return run
