"""A recurrent layer fed a packed batch stops each sequence at its own length."""

import paddle_shims  # noqa: F401
import paddle
from paddle_shims import nn
from paddle_shims.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

gru = nn.GRU(1, 2, batch_first=True)
for parameter in gru.parameters():
    nn.init.constant_(parameter, 0.3)
batch = paddle.to_tensor([[1.0, 9.0, 9.0], [0.5, -1.0, 2.0]]).unsqueeze(-1)
packed = pack_padded_sequence(batch, [1, 3], batch_first=True, enforce_sorted=False)
steps, last = gru(packed)
padded, lengths = pad_packed_sequence(steps, batch_first=True)
result = [padded.detach(), last.detach(), lengths]
