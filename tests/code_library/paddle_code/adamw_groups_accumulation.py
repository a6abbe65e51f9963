"""AdamW with decay / no-decay groups, hand-written warm-up, accumulation and clipping."""

import math

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims import nn


def fill(model, seed, scale=0.3):
    rng = np.random.RandomState(seed)
    with paddle.no_grad():
        for _, p in sorted(model.named_parameters()):
            if not p.stop_gradient:
                shims.copy_(p, paddle.from_numpy(rng.normal(0, scale, tuple(p.shape)).astype("float32")))


class Bag(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(20, 8, padding_idx=0)
        self.norm = nn.LayerNorm(8)
        self.mlp = nn.Sequential(nn.Linear(8, 12), nn.GELU(), nn.Linear(12, 3))

    def forward(self, ids):
        mask = (ids != 0).unsqueeze(-1)
        pooled = (self.embed(ids) * mask).sum(1) / mask.sum(1).clamp(min=1)
        return self.mlp(self.norm(pooled))


model = Bag()
fill(model, 2)
decay = [p for n, p in model.named_parameters() if p.dim() > 1]
no_decay = [p for n, p in model.named_parameters() if p.dim() <= 1]
optimizer = shims.optim.AdamW(
    [{"params": decay, "weight_decay": 0.1}, {"params": no_decay, "weight_decay": 0.0, "lr": 0.03}],
    lr=0.01,
    betas=(0.9, 0.95),
)
base = [group["lr"] for group in optimizer.param_groups]
rng = np.random.RandomState(3)
ACCUM, STEPS = 2, 6
losses, norms = [], []
for step in range(STEPS):
    factor = min((step + 1) / 2, 0.5 * (1 + math.cos(math.pi * step / STEPS)))
    for param_group, lr in zip(optimizer.param_groups, base):
        param_group["lr"] = lr * factor
    for _ in range(ACCUM):
        ids = paddle.from_numpy(rng.randint(0, 20, (5, 6)))
        loss = nn.functional.cross_entropy(model(ids), ids[:, 0] % 3) / ACCUM
        loss.backward()
    norms.append(float(nn.utils.clip_grad_norm_(model.parameters(), max_norm=0.2)))
    optimizer.step()
    optimizer.zero_grad(set_to_none=True)
    losses.append(loss.item())

result = {"losses": losses, "norms": norms, "bias": model.mlp[2].bias.detach()}
