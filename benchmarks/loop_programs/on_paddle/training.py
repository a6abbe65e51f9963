"""Optimizers, graphs and tables."""

import paddle
import paddle.nn.functional as F
from inputs import Loop, distinct, floats, integers
from paddle import nn

from . import filled, mlp


def clipped_step() -> Loop:
    model, criterion, clip = mlp(16, 10), nn.CrossEntropyLoss(), nn.ClipGradByGlobalNorm(0.1)
    optimizer = paddle.optimizer.AdamW(1e-3, parameters=model.parameters(), weight_decay=0.01, grad_clip=clip)
    features, labels = paddle.to_tensor(floats(0, 32, 16)), paddle.to_tensor(integers(1, 10, 32))

    def run() -> dict:
        total, right = 0.0, 0
        for _ in range(5):
            optimizer.clear_grad()
            logits = model(features)
            loss = criterion(logits, labels)
            loss.backward()
            optimizer.step()
            total += loss.item()
            right += (logits.argmax(1) == labels).sum().item()
        return {"loss": total, "right": right}

    return run


def own_optimizer() -> Loop:
    model, features, wanted = mlp(16, 1), paddle.to_tensor(floats(0, 32, 16)), paddle.to_tensor(floats(1, 32, 1))
    moments = [(p, paddle.zeros_like(p), paddle.zeros_like(p)) for p in model.parameters()]

    def run() -> dict:
        for _ in range(5):
            model.clear_gradients()
            loss = F.mse_loss(model(features), wanted)
            loss.backward()
            with paddle.no_grad():
                for parameter, mean, square in moments:
                    gradient = parameter.grad
                    mean.scale_(0.9).add_(gradient * 0.1)
                    square.scale_(0.99).add_(gradient * gradient * 0.01)
                    parameter.add_(mean / (square.sqrt() + 1e-6) * -1e-3)
        return {"loss": loss}

    return run


def graph_convolution() -> Loop:
    layers = filled(nn.LayerList([nn.Linear(16, 16), nn.Linear(16, 4)]))
    optimizer = paddle.optimizer.Adam(0.01, parameters=layers.parameters())
    features, edges = paddle.to_tensor(floats(0, 50, 16)), paddle.to_tensor(integers(1, 50, 2, 200))
    labels, is_known = paddle.to_tensor(integers(2, 4, 50)), paddle.to_tensor(integers(3, 2, 50) == 0)

    def run() -> dict:
        for _ in range(4):
            x, (source, target) = features, edges
            degree = paddle.index_add(paddle.ones([x.shape[0]]), target, 0, paddle.ones([target.shape[0]])).pow(-0.5)
            weights = (degree[source] * degree[target]).unsqueeze(-1)
            for layer in layers:
                x = layer(x)
                x = paddle.index_add(paddle.zeros_like(x), target, 0, x[source] * weights).tanh()
            loss = F.nll_loss(F.log_softmax(x, axis=1)[is_known], labels[is_known])
            optimizer.clear_grad()
            loss.backward()
            optimizer.step()
        return {"loss": loss}

    return run


def graph_attention() -> Loop:
    features, vector = paddle.to_tensor(floats(0, 50, 16)), paddle.to_tensor(floats(1, 32))
    source, target = paddle.to_tensor(integers(2, 50, 200)), paddle.to_tensor(integers(3, 50, 200))

    def run() -> dict:
        x = features
        for _ in range(10):
            scores = F.leaky_relu(paddle.concat([x[source], x[target]], axis=-1) @ vector, 0.2)
            scores = (scores - scores.max()).exp()
            totals = paddle.index_add(paddle.zeros([50]), target, 0, scores)
            messages = paddle.gather(x, source) * (scores / totals[target]).unsqueeze(-1)
            x = paddle.index_add(paddle.zeros([50, 16]), target, 0, messages)
        return {"features": x}

    return run


def memory_bank() -> Loop:
    bank, visits = paddle.to_tensor(floats(0, 5000, 32)), paddle.zeros([5000])
    features, batches = paddle.to_tensor(floats(1, 16, 32)), paddle.to_tensor(distinct(2, 5000, 320)).reshape([20, 16])

    def run() -> dict:
        for index in batches:
            bank[index] = F.normalize(0.5 * bank[index] + 0.5 * features, axis=1)
            visits[index] += 1
        return {"rows": bank[index], "visits": visits.sum()}

    return run
