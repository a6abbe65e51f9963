"""Bidirectional LSTM tagger over packed sequences, trained with RMSprop."""

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims import nn
from paddle_shims.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def fill(model, seed, scale=0.3):
    rng = np.random.RandomState(seed)
    with paddle.no_grad():
        for _, p in sorted(model.named_parameters()):
            if not p.stop_gradient:
                shims.copy_(p, paddle.from_numpy(rng.normal(0, scale, tuple(p.shape)).astype("float32")))


class Tagger(nn.Module):
    def __init__(self, vocab, hidden, tags):
        super().__init__()
        self.embed = nn.Embedding(vocab, 5)
        self.lstm = nn.LSTM(5, hidden, num_layers=2, batch_first=True, bidirectional=True)
        self.out = nn.Linear(2 * hidden, tags)

    def forward(self, words, lengths):
        packed = pack_padded_sequence(self.embed(words), lengths.cpu(), batch_first=True, enforce_sorted=False)
        output, (h, _) = self.lstm(packed)
        output, _ = pad_packed_sequence(output, batch_first=True, total_length=words.size(1))
        return self.out(output), paddle.concat([h[-2], h[-1]], axis=-1)


rng = np.random.RandomState(6)
lengths = paddle.to_tensor([3, 6, 1, 4])
words = paddle.from_numpy(rng.randint(1, 15, (4, 7)))
pad = paddle.arange(7)[None, :] >= lengths[:, None]
words = words.masked_fill(pad, 0)
tags = (words % 3).masked_fill(pad, -100)

model = Tagger(15, 4, 3)
fill(model, 7)
optimizer = shims.optim.RMSprop(model.parameters(), lr=0.01, alpha=0.9, momentum=0.5)
criterion = nn.CrossEntropyLoss(ignore_index=-100)
losses = []
for _ in range(5):
    model.zero_grad()
    scores, summary = model(words, lengths)
    loss = criterion(scores.transpose(1, 2), tags)
    loss.backward()
    nn.utils.clip_grad_value_(model.parameters(), 0.05)
    optimizer.step()
    losses.append(loss.item())

result = {"losses": losses, "summary": summary.detach(), "tags": scores.argmax(-1)[~pad].tolist()}
