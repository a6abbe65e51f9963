"""Recurrent cells, and generating token by token."""

import math

import torch
import torch.nn.functional as F
from inputs import Loop, floats, integers
from torch import Tensor, nn

from . import filled

WIDTH, HEADS, WORDS = 64, 4, 100


def gru_steps() -> Loop:
    cell, steps = filled(nn.GRUCell(16, 32)), torch.tensor(floats(0, 30, 4, 16))

    def run() -> dict:
        hidden = torch.zeros(4, 32)
        with torch.no_grad():
            for t in range(steps.size(0)):
                hidden = cell(steps[t], hidden)
        return {"hidden": hidden}

    return run


def lstm_training() -> Loop:
    embedding, cell, head = model = filled(
        nn.ModuleList([nn.Embedding(50, 16), nn.LSTMCell(16, 32), nn.Linear(32, 50)])
    )
    optimizer, text = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9), torch.tensor(integers(0, 50, 8, 13))

    def run() -> dict:
        state, loss = (torch.zeros(8, 32), torch.zeros(8, 32)), 0
        for t in range(12):
            state = cell(embedding(text[:, t]), state)
            loss += F.cross_entropy(head(state[0]), text[:, t + 1])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return {"loss": loss, "bias": head.bias}

    return run


class Norm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(WIDTH))

    def forward(self, hidden: Tensor) -> Tensor:
        wide = hidden.to(torch.float32)
        wide = wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)
        return self.weight * wide.to(hidden.dtype)


def rotated(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    half = x.shape[-1] // 2
    return x * cos + torch.cat((-x[..., half:], x[..., :half]), dim=-1) * sin


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = Norm(), Norm()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(4))
        self.gate, self.up, self.down = nn.Linear(WIDTH, 128), nn.Linear(WIDTH, 128), nn.Linear(128, WIDTH)

    def forward(self, x: Tensor, cos: Tensor, sin: Tensor, past: tuple | None) -> tuple[Tensor, tuple]:
        batch, length, _ = x.size()
        normed = self.first(x)
        q, k, v = (f(normed).view(batch, length, HEADS, -1).transpose(1, 2) for f in (self.query, self.key, self.value))
        q, k = rotated(q, cos, sin), rotated(k, cos, sin)
        if past is not None:
            k, v = torch.cat([past[0], k], dim=2), torch.cat([past[1], v], dim=2)
        weights = F.softmax(torch.matmul(q, k.transpose(2, 3)) / math.sqrt(q.size(-1)), dim=-1)
        x = x + self.out(torch.matmul(weights, v).transpose(1, 2).contiguous().reshape(batch, length, -1))
        normed = self.second(x)
        return x + self.down(F.silu(self.gate(normed)) * self.up(normed)), (k, v)


def cached_decoder() -> Loop:
    parts = [nn.Embedding(WORDS, WIDTH), Block(), Block(), nn.Linear(WIDTH, WORDS)]
    embedding, *blocks, head = filled(nn.ModuleList(parts))
    rates = torch.tensor(floats(0, WIDTH // HEADS))

    @torch.no_grad()
    def run() -> dict:
        tokens, cache = torch.tensor([[1], [2]]), [None, None]
        unfinished = torch.ones(2, dtype=torch.long, device=tokens.device)
        for step in range(8):
            angles = torch.arange(step, step + 1, device=tokens.device)[:, None].float() * rates
            x, cos, sin = embedding(tokens[:, -1:]), angles.cos(), angles.sin()
            for place, block in enumerate(blocks):
                x, cache[place] = block(x, cos, sin, cache[place])
            scores = head(x)[:, -1, :]
            scores = scores.scatter(1, tokens, scores.gather(1, tokens) - 1.0)
            chosen = torch.argmax(scores, dim=-1) * unfinished
            tokens = torch.cat([tokens, chosen[:, None]], dim=-1)
            unfinished = unfinished & (chosen != 0).long()
            if unfinished.max() == 0:
                break
        return {"tokens": tokens, "scores": scores}

    return run


def beam_search() -> Loop:
    table = torch.tensor(floats(0, WORDS, WORDS)) * 3

    def run() -> dict:
        beams, scores = torch.tensor([[1], [2], [3], [4]]), torch.zeros(4)
        for _ in range(20):
            chances = F.log_softmax(table[beams[:, -1]], dim=-1)
            chances[:, 0] = -1e9
            scores, places = (scores.unsqueeze(1) + chances).view(-1).topk(4)
            beams = torch.cat([beams[places // WORDS], (places % WORDS).unsqueeze(1)], dim=1)
        return {"scores": scores}

    return run


def nucleus_sampling() -> Loop:
    torch.manual_seed(0)
    steps = torch.tensor(floats(0, 20, 1, WORDS)) * 3

    def run() -> dict:
        tokens = []
        for logits in steps:
            ordered, order = torch.sort(logits / 0.8, descending=True)
            chances = ordered.softmax(dim=-1)
            is_dropped = chances.cumsum(dim=-1) - chances > 0.9
            chances = ordered.masked_fill(is_dropped, -math.inf).softmax(dim=-1)
            tokens.append(order.gather(-1, torch.multinomial(chances, 1)).item())
        return {"chances": chances, "drawn tokens": tokens}

    return run
