"""Recurrent cells, and generating token by token."""

import math

import paddle
import paddle.nn.functional as F
from inputs import Loop, floats, integers
from paddle import Tensor, nn

from . import filled

WIDTH, HEADS, WORDS = 64, 4, 100


def gru_steps() -> Loop:
    cell, steps = filled(nn.GRUCell(16, 32)), paddle.to_tensor(floats(0, 30, 4, 16))

    def run() -> dict:
        hidden = paddle.zeros([4, 32])
        with paddle.no_grad():
            for t in range(steps.shape[0]):
                hidden, _ = cell(steps[t], hidden)
        return {"hidden": hidden}

    return run


def lstm_training() -> Loop:
    embedding, cell, head = model = filled(nn.LayerList([nn.Embedding(50, 16), nn.LSTMCell(16, 32), nn.Linear(32, 50)]))
    optimizer = paddle.optimizer.Momentum(0.1, 0.9, model.parameters())
    text = paddle.to_tensor(integers(0, 50, 8, 13))

    def run() -> dict:
        state, loss = (paddle.zeros([8, 32]), paddle.zeros([8, 32])), 0
        for t in range(12):
            hidden, state = cell(embedding(text[:, t]), state)
            loss += F.cross_entropy(head(hidden), text[:, t + 1])
        optimizer.clear_grad()
        loss.backward()
        optimizer.step()
        return {"loss": loss, "bias": head.bias}

    return run


class Norm(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.weight = self.create_parameter([WIDTH])

    def forward(self, hidden: Tensor) -> Tensor:
        wide = hidden.astype(paddle.float32)
        wide = wide * paddle.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)
        return self.weight * wide.astype(hidden.dtype)


def rotated(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    half = x.shape[-1] // 2
    return x * cos + paddle.concat((-x[..., half:], x[..., :half]), axis=-1) * sin


class Block(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = Norm(), Norm()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH, bias_attr=False) for _ in range(4))
        self.gate, self.up, self.down = nn.Linear(WIDTH, 128), nn.Linear(WIDTH, 128), nn.Linear(128, WIDTH)

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, past: tuple | None) -> tuple[Tensor, tuple]:
        batch, length, _ = x.shape
        normed, heads = self.first(x), [batch, length, HEADS, -1]
        q, k, v = (f(normed).reshape(heads).transpose([0, 2, 1, 3]) for f in (self.query, self.key, self.value))
        q, k = rotated(q, cos, sin), rotated(k, cos, sin)
        if past is not None:
            k, v = paddle.concat([past[0], k], axis=2), paddle.concat([past[1], v], axis=2)
        weights = F.softmax(paddle.matmul(q, k, transpose_y=True) / math.sqrt(q.shape[-1]), axis=-1)
        x = x + self.out(paddle.matmul(weights, v).transpose([0, 2, 1, 3]).reshape([batch, length, -1]))
        normed = self.second(x)
        return x + self.down(F.silu(self.gate(normed)) * self.up(normed)), (k, v)


def cached_decoder() -> Loop:
    parts = [nn.Embedding(WORDS, WIDTH), Block(), Block(), nn.Linear(WIDTH, WORDS)]
    embedding, *blocks, head = filled(nn.LayerList(parts))
    rates = paddle.to_tensor(floats(0, WIDTH // HEADS))

    @paddle.no_grad()
    def run() -> dict:
        tokens, cache = paddle.to_tensor([[1], [2]]), [None, None]
        unfinished = paddle.ones([2], "int64")
        for step in range(8):
            angles = paddle.arange(step, step + 1)[:, None].astype("float32") * rates
            x, cos, sin = embedding(tokens[:, -1:]), angles.cos(), angles.sin()
            for place, block in enumerate(blocks):
                x, cache[place] = block(x, cos, sin, cache[place])
            scores = head(x)[:, -1, :]
            scores = paddle.put_along_axis(scores, tokens, paddle.take_along_axis(scores, tokens, 1) - 1.0, 1)
            chosen = paddle.argmax(scores, axis=-1) * unfinished
            tokens = paddle.concat([tokens, chosen[:, None]], axis=-1)
            unfinished = unfinished & (chosen != 0).astype("int64")
            if unfinished.max() == 0:
                break
        return {"tokens": tokens, "scores": scores}

    return run


def beam_search() -> Loop:
    table = paddle.to_tensor(floats(0, WORDS, WORDS)) * 3

    def run() -> dict:
        beams, scores = paddle.to_tensor([[1], [2], [3], [4]]), paddle.zeros([4])
        for _ in range(20):
            chances = F.log_softmax(table[beams[:, -1]], axis=-1)
            chances[:, 0] = -1e9
            scores, places = (scores.unsqueeze(1) + chances).flatten().topk(4)
            beams = paddle.concat([beams[places // WORDS], (places % WORDS).unsqueeze(1)], axis=1)
        return {"scores": scores}

    return run


def nucleus_sampling() -> Loop:
    steps = paddle.to_tensor(floats(0, 20, 1, WORDS)) * 3

    def run() -> dict:
        tokens = []
        for logits in steps:
            logits = logits / 0.8
            ordered, order = paddle.sort(logits, descending=True), paddle.argsort(logits, descending=True)
            chances = F.softmax(ordered)
            is_dropped = chances.cumsum(-1) - chances > 0.9
            chances = F.softmax(ordered.masked_fill(is_dropped, -math.inf))
            tokens.append(paddle.take_along_axis(order, paddle.multinomial(chances, 1), -1).item())
        return {"chances": chances, "drawn tokens": tokens}

    return run
