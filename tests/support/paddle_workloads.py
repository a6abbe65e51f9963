"""Ordinary Paddle code: `python paddle_workloads.py FILE` pickles each result, exactly, into the file."""

import io
import pickle
import sys

import numpy as np
import paddle
import paddle.nn.functional as F  # noqa: F401
from paddle import nn

# Most of these mean something else in torch.
EXPRESSIONS = """
x.max(1); x.min(1); x.sort(); x.split(2); x.median(); x.median(1); x.numel(); x.equal(x); x.allclose(x); x.flip(0)
x.shape; x.size; x.norm(2, (0, 1)); x.unique(True); x.chunk(2); x.unbind(); x.topk(2); x.mode(); x.long()
x.is_sparse(); x.transpose([1, 0]); x.reshape([0, -1]); x.std(1); x.cumsum(); x.argsort(); x.clip(0, 1); x.sum(axis=0)
x.gather(i); x.scatter(i, x[:3]); x.index_select(i); x.expand([2, 4, 6]); x.tile([2]); x.flatten(); x.squeeze()
x[i]; x[None, i * 0]; x[:, ::-1]; x[x > 0]; x[[[0, 1], [1, 2]]]; list(reversed(x)); x.T; x @ x.T; x // 0.3; x % 2; 2**x
i / 2; i * np.float32(2.5); i.mean(); i.astype('uint8').sum(); i.astype('int32').prod(); x.double() ** 0.1; x == 0
x.add(x); x.clone().add_(x); x.clone().copy_(x[0]); x.clone().fill_(2); x.to('float64'); x.astype('int32'); repr(i)
paddle.full([2], 1); paddle.arange(3); paddle.to_tensor([1.5]); paddle.concat([x, x], 1); paddle.split(x, 2)
paddle.where(x > 0, x, -x); paddle.max(x, 1); paddle.matmul(x, x, transpose_y=True); paddle.einsum('ab,cb->ac', x, x)
paddle.rand([3]); paddle.randn([3]); paddle.randperm(5); paddle.randint(0, 9, [3]); paddle.get_default_dtype()
paddle.linalg.svd(x); paddle.linalg.inv(x @ x.T); paddle.linalg.matrix_exp(x[:, :4]); paddle.fft.rfft(x)
paddle.signal.stft(x.flatten(), 8); paddle.distribution.Normal(x, x.exp()).log_prob(x); paddle.meshgrid(i, i)
F.softmax(x * 100); F.one_hot(i, 4); F.cross_entropy(x[:3], i); F.pad(x, [1, 0, 0, 2]); F.dropout(x, 0.5); F.relu(x)
F.interpolate(image, [3, 3], mode='bilinear'); F.avg_pool2d(image, 3, 1, 1); F.smooth_l1_loss(x, -x, delta=2.0)
nn.Linear(6, 2)(x); nn.Conv2D(2, 3, 3)(image); nn.BatchNorm2D(2)(image); nn.LayerNorm(6)(x); nn.Embedding(4, 2)(i)
nn.LSTM(6, 2)(x[None]); nn.GRUCell(6, 2)(x); nn.MultiHeadAttention(6, 2)(x[None]); nn.InstanceNorm2D(2)(image)
nn.TransformerEncoderLayer(6, 2, 8)(x[None]); nn.utils.spectral_norm(nn.Linear(6, 2))(x); nn.PReLU()(x)
nn.BatchNorm1D(2).state_dict(); nn.Linear(2, 2).parameters(); nn.Sequential(nn.ReLU(), nn.Linear(2, 2))[1:].state_dict()
paddle.vision.transforms.adjust_hue(paddle.rand([3, 4, 4]), 0.1); paddle.jit.to_static(nn.Linear(6, 2))(x)
trained(paddle.optimizer.SGD); trained(paddle.optimizer.AdamW); trained(paddle.optimizer.Momentum); reloaded()
rebound(); batches(); written()
"""


def trained(optimizer_class):
    model = nn.Sequential(nn.Conv2D(2, 3, 3), nn.BatchNorm2D(3), nn.ReLU(), nn.Flatten(), nn.Linear(12, 4))
    optimizer = optimizer_class(0.1, parameters=model.parameters(), grad_clip=nn.ClipGradByGlobalNorm(1.0))
    for _ in range(3):
        optimizer.clear_grad()
        model(paddle.randn([2, 2, 4, 4])).square().mean().backward()
        optimizer.step()
    return model.state_dict(), model[0].weight.grad


def reloaded():
    file = io.BytesIO()
    paddle.save(nn.Linear(2, 2).state_dict(), file)
    file.seek(0)
    return paddle.load(file)


def rebound():
    value = alias = paddle.ones([2])
    value += 1
    return value, alias


def written():
    value = paddle.zeros([3, 3])
    value[1] = 1
    value[paddle.to_tensor([0, 2]), 1] = 2
    value[value > 1] += 1
    return value


def batches():
    return list(paddle.io.DataLoader(paddle.io.TensorDataset([paddle.randn([5, 2])]), batch_size=2))


def exact(value):
    if isinstance(value, paddle.Tensor):
        return str(value.dtype), list(value.shape), value.stop_gradient, value.numpy().tobytes()
    if isinstance(value, dict):
        return {key: exact(item) for key, item in value.items()}
    return (type(value).__name__, [*map(exact, value)]) if isinstance(value, list | tuple) else repr(value)


def result_of(expression):
    paddle.seed(0)
    np.random.seed(0)
    samples = {"x": paddle.randn([4, 6]), "i": paddle.to_tensor([2, 0, 1]), "image": paddle.randn([2, 2, 4, 4])}
    samples["x"].stop_gradient = False
    return exact(eval(expression, globals(), samples))


if __name__ == "__main__":
    expressions = [expression.strip() for expression in EXPRESSIONS.strip().replace("\n", ";").split(";")]
    with open(sys.argv[1], "wb") as file:
        pickle.dump({expression: result_of(expression) for expression in expressions}, file)
