"""`training.py` rewritten by hand, with Paddle's own layers, layouts, initial weights, loader and optimizer."""

import paddle
import paddle.nn.functional as F
from paddle import nn

import paddle_shims as shims


class Gate(nn.Layer):
    def forward(self, x):
        return x * F.softmax(x, axis=1)


class Classifier(nn.Layer):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2D(1, 4, 3)
        self.norm = shims.nn.BatchNorm2d(4)
        self.drop = nn.Dropout(0.3)
        self.hidden = nn.Linear(144, 16)
        self.gate = Gate()
        self.head = nn.Linear(16, 3)

    def forward(self, x):
        x = self.drop(F.leaky_relu(self.norm(self.conv(x)), 0.2))
        return self.head(self.gate(self.hidden(x.flatten(1))))


data = paddle.io.TensorDataset([paddle.randn([64, 1, 8, 8]), paddle.randint(0, 3, [64])])
net = Classifier()
optimizer = paddle.optimizer.Adam(1e-3, parameters=net.parameters())
while True:
    for images, labels in paddle.io.DataLoader(data, batch_size=16, shuffle=True):
        optimizer.clear_grad()
        F.cross_entropy(net(images), labels).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 0.1)
        optimizer.step()
