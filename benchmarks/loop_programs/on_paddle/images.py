"""Detection, segmentation, diffusion and loading."""

import paddle
import paddle.nn.functional as F
from inputs import Loop, boxes, floats, integers
from paddle import Tensor, nn
from paddle.io import DataLoader, Dataset, TensorDataset

from . import filled, mlp


def overlaps(first: Tensor, second: Tensor) -> Tensor:
    corner, end = paddle.maximum(first[:, None, :2], second[:, :2]), paddle.minimum(first[:, None, 2:], second[:, 2:])
    sides = (end - corner).clip(min=0)
    shared = sides[..., 0] * sides[..., 1]
    own, other = ((box[:, 2] - box[:, 0]) * (box[:, 3] - box[:, 1]) for box in (first, second))
    return shared / (own[:, None] + other - shared)


def suppression() -> Loop:
    found, scores = paddle.to_tensor(boxes(0, 100)), paddle.to_tensor(floats(2, 100))

    def run() -> dict:
        order, kept = scores.argsort(descending=True), []
        while order.shape[0] > 1:
            kept.append(order[0].item())
            rest = order[1:]
            order = rest[overlaps(found[order[:1]], found[rest])[0] <= 0.3]
        return {"kept": kept}

    return run


def box_decoding() -> Loop:
    anchors, truth = paddle.to_tensor(boxes(0, 200)), paddle.to_tensor(boxes(2, 5))
    outputs = paddle.to_tensor(floats(4, 8, 200, 9))

    def run() -> dict:
        for output in outputs:
            chances = F.sigmoid(output[:, 4:])
            scores, labels = chances.max(axis=1), chances.argmax(axis=1)
            is_kept = scores > 0.65
            shifts, prior = output[is_kept][:, :4], anchors[is_kept]
            sizes = prior[:, 2:] - prior[:, :2]
            centres = prior[:, :2] + sizes * (0.5 + 0.1 * shifts[:, :2])
            sizes = sizes * paddle.exp(0.2 * shifts[:, 2:])
            decoded = paddle.concat([centres - sizes / 2, centres + sizes / 2], 1)
            decoded[:, 0::2] = decoded[:, 0::2].clip(0, 80)
            decoded[:, 1::2] *= 0.75
            labels = labels[is_kept]
            labels[overlaps(decoded, truth).max(axis=1) < 0.3] = -1
        return {"boxes": decoded, "labels": labels}

    return run


def segmentation_step() -> Loop:
    down = nn.Sequential(nn.Conv2D(3, 8, 3, padding=1), nn.BatchNorm2D(8), nn.ReLU())
    middle, head = nn.Conv2D(8, 8, 3, padding=1), nn.Conv2D(16, 4, 1)
    optimizer = paddle.optimizer.SGD(0.05, filled(nn.LayerList([down, middle, head])).parameters())
    pictures, masks = paddle.to_tensor(floats(0, 2, 3, 16, 16)), paddle.to_tensor(integers(1, 4, 2, 16, 16))

    def run() -> dict:
        for _ in range(3):
            fine = down(pictures)
            coarse = F.interpolate(F.relu(middle(F.max_pool2d(fine, 2))), scale_factor=2, mode="nearest")
            logits = head(paddle.concat([fine, coarse], axis=1))
            chances, wanted = F.softmax(logits, 1), F.one_hot(masks, 4).transpose([0, 3, 1, 2])
            dice = 2 * (chances * wanted).sum((2, 3)) / ((chances + wanted).sum((2, 3)) + 1)
            loss = F.cross_entropy(logits, masks, axis=1) + 1 - dice.mean()
            optimizer.clear_grad()
            loss.backward()
            optimizer.step()
        return {"loss": loss}

    return run


def class_overlaps() -> Loop:
    outputs, masks = paddle.to_tensor(floats(0, 8, 4, 16, 16)), paddle.to_tensor(integers(1, 5, 8, 16, 16))

    def run() -> dict:
        shared, joint = paddle.zeros([4]), paddle.zeros([4])
        for logits, mask in zip(outputs, masks, strict=True):
            is_labelled = mask != 4
            guess, truth = logits.argmax(0)[is_labelled], mask[is_labelled]
            for label in range(4):
                shared[label] += ((guess == label) & (truth == label)).sum().astype("float32")
                joint[label] += ((guess == label) | (truth == label)).sum().astype("float32")
        return {"overlap": (shared / joint).mean().item()}

    return run


def diffusion_sampling() -> Loop:
    model, start, betas = mlp(3, 2), paddle.to_tensor(floats(0, 16, 2)), paddle.linspace(1e-3, 0.1, 20)
    kept = paddle.cumprod(1 - betas, 0)

    @paddle.no_grad()
    def run() -> dict:
        x, means = start, []
        for step in reversed(range(20)):
            t = paddle.full([x.shape[0]], step, "int64")
            noise = model(paddle.concat([x, t[:, None].astype("float32") / 20], axis=1))
            beta = betas[t].reshape([-1, 1])
            means.append((x - beta / (1 - kept[t].reshape([-1, 1])).sqrt() * noise) / (1 - beta).sqrt())
            x = means[-1] + beta.sqrt() * paddle.randn(x.shape)
        return {"first mean": means[0], "drawn sample": x}

    return run


class Pictures(Dataset):
    def __init__(self) -> None:
        self.pictures = integers(0, 256, 32, 20, 20, 3).astype("uint8")
        self.mean, self.spread = paddle.to_tensor([0.4, 0.5, 0.6]).reshape([3, 1, 1]), paddle.full([3, 1, 1], 0.25)

    def __len__(self) -> int:
        return len(self.pictures)

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        picture = paddle.to_tensor(self.pictures[index]).transpose([2, 0, 1]).astype("float32") / 255
        picture = picture[:, index % 4 : index % 4 + 16, 2:18]
        picture = picture.flip(-1) if index % 2 else picture
        return (picture - self.mean) / self.spread, index % 10


def transformed_batches() -> Loop:
    loader = DataLoader(Pictures(), batch_size=8)
    return lambda: {"sums": [pictures.mean().item() + labels.sum().item() for pictures, labels in loader]}


def tensor_batches() -> Loop:
    rows = TensorDataset([paddle.to_tensor(floats(0, 256, 16)), paddle.to_tensor(integers(1, 10, 256))])
    loader = DataLoader(rows, batch_size=32, shuffle=True)
    return lambda: {"sum": sum(features.sum().item() + labels.sum().item() for features, labels in loader)}
