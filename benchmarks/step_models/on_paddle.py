"""The models of on_torch.py, written directly in Paddle."""

import paddle
import paddle.nn.functional as F
from paddle import nn


class Block(nn.Layer):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2D(inputs, outputs, 3, stride, 1, bias_attr=False), nn.BatchNorm2D(outputs)
        self.conv2, self.bn2 = nn.Conv2D(outputs, outputs, 3, 1, 1, bias_attr=False), nn.BatchNorm2D(outputs)
        self.relu = nn.ReLU()
        self.skip = nn.Identity()
        if stride > 1:
            self.skip = nn.Sequential(nn.Conv2D(inputs, outputs, 1, stride, bias_attr=False), nn.BatchNorm2D(outputs))

    def forward(self, x):
        out = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        return self.relu(out + self.skip(x))


def resnet18():
    layers = [nn.Conv2D(3, 64, 7, 2, 3, bias_attr=False), nn.BatchNorm2D(64), nn.ReLU(), nn.MaxPool2D(3, 2, 1)]
    for inputs, outputs in ((64, 64), (64, 128), (128, 256), (256, 512)):
        layers += [Block(inputs, outputs, outputs // inputs), Block(outputs, outputs, 1)]
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Linear(512, 10))
    optimizer = paddle.optimizer.Momentum(0.001, 0.9, parameters=model.parameters())
    return model, optimizer, paddle.randn([8, 3, 64, 64]), paddle.randint(0, 10, [8])


class Decoder(nn.Layer):
    def __init__(self, width, heads, length):
        super().__init__()
        self.heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.project = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.mlp = nn.Sequential(nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width))
        self.register_buffer("future", paddle.triu(paddle.ones([length, length]), 1) > 0)

    def forward(self, x):
        batch, length, width = x.shape
        parts = self.qkv(self.norm1(x)).split(3, axis=2)
        q, k, v = (part.reshape([batch, length, self.heads, -1]).transpose([0, 2, 1, 3]) for part in parts)
        scores = (paddle.matmul(q, k, transpose_y=True) * k.shape[-1] ** -0.5).masked_fill(self.future, float("-inf"))
        mixed = (F.softmax(scores) @ v).transpose([0, 2, 1, 3]).reshape([batch, length, width])
        x = x + self.project(mixed)
        return x + self.mlp(self.norm2(x))


def gpt():
    layers = [Decoder(128, 4, 64) for _ in range(4)]
    model = nn.Sequential(nn.Embedding(256, 128), *layers, nn.LayerNorm(128), nn.Linear(128, 256), nn.Flatten(0, 1))
    optimizer = paddle.optimizer.AdamW(0.001, parameters=model.parameters())
    return model, optimizer, paddle.randint(0, 256, [8, 64]), paddle.randint(0, 256, [8 * 64])


class Tagger(nn.Layer):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(256, 128)
        self.lstm = nn.LSTM(128, 256, 2)
        self.head = nn.Linear(256, 256)

    def forward(self, tokens):
        return self.head(self.lstm(self.embed(tokens))[0]).flatten(0, 1)


def lstm():
    model = Tagger()
    optimizer = paddle.optimizer.Adam(0.001, parameters=model.parameters())
    return model, optimizer, paddle.randint(0, 256, [16, 32]), paddle.randint(0, 256, [16 * 32])


def step(model, optimizer, inputs, labels):
    optimizer.clear_grad()
    loss = F.cross_entropy(model(inputs), labels)
    loss.backward()
    optimizer.step()
    return loss.item()
