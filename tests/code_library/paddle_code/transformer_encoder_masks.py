"""nn.TransformerEncoder with causal and padding masks, tied output weights and a Noam schedule."""

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims import nn
from paddle_shims.optim import Adam
from paddle_shims.optim.lr_scheduler import LambdaLR


def fill(model, seed, scale=0.3):
    rng = np.random.RandomState(seed)
    with paddle.no_grad():
        for _, p in sorted(model.named_parameters()):
            if not p.stop_gradient:
                shims.copy_(p, paddle.from_numpy(rng.normal(0, scale, tuple(p.shape)).astype("float32")))


class LanguageModel(nn.Module):
    def __init__(self, vocab: int, dim: int):
        super().__init__()
        self.embed = nn.Embedding(vocab, dim)
        layer = nn.TransformerEncoderLayer(dim, nhead=2, dim_feedforward=16, dropout=0.0)
        self.encoder = nn.TransformerEncoder(layer, num_layers=2, enable_nested_tensor=False)
        self.proj = nn.Linear(dim, vocab, bias=False)
        self.proj.weight = self.embed.weight

    def forward(self, src: paddle.Tensor) -> paddle.Tensor:  # src is (time, batch)
        size = src.size(0)
        future = paddle.triu(paddle.ones(size, size), diagonal=1).bool()
        hidden = self.encoder(self.embed(src), mask=future, src_key_padding_mask=(src == 0).t())
        return self.proj(hidden)


model = LanguageModel(11, 8)
fill(model, 9, 0.5)
text = paddle.from_numpy(np.random.RandomState(10).randint(1, 11, (7, 3)))
text[5:, 1] = 0
text[3:, 2] = 0
optimizer = Adam(model.parameters(), lr=0.05, betas=(0.9, 0.98), eps=1e-4)
scheduler = LambdaLR(optimizer, lambda step: min((step + 1) ** -0.5, (step + 1) * 3**-1.5))
log = []
for step in range(5):
    logits = model(text[:-1])
    loss = nn.functional.cross_entropy(logits.flatten(0, 1), text[1:].reshape(-1), ignore_index=0)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    scheduler.step()
    log.append({"ppl": loss.exp().item(), "lr": optimizer.param_groups[0]["lr"]})

result = log
