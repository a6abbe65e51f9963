"""Detection, segmentation, diffusion and loading."""

import torch
import torch.nn.functional as F
from inputs import Loop, boxes, floats, integers
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset, TensorDataset

from . import filled, mlp


def overlaps(first: Tensor, second: Tensor) -> Tensor:
    corner, end = torch.max(first[:, None, :2], second[:, :2]), torch.min(first[:, None, 2:], second[:, 2:])
    sides = (end - corner).clamp(min=0)
    shared = sides[..., 0] * sides[..., 1]
    own, other = ((box[:, 2] - box[:, 0]) * (box[:, 3] - box[:, 1]) for box in (first, second))
    return shared / (own[:, None] + other - shared)


def suppression() -> Loop:
    found, scores = torch.tensor(boxes(0, 100)), torch.tensor(floats(2, 100))

    def run() -> dict:
        order, kept = scores.argsort(descending=True), []
        while order.numel() > 1:
            kept.append(order[0].item())
            rest = order[1:]
            order = rest[overlaps(found[order[:1]], found[rest])[0] <= 0.3]
        return {"kept": kept}

    return run


def box_decoding() -> Loop:
    anchors, truth = torch.tensor(boxes(0, 200)), torch.tensor(boxes(2, 5))
    outputs = torch.tensor(floats(4, 8, 200, 9))

    def run() -> dict:
        for output in outputs:
            scores, labels = output[:, 4:].sigmoid().max(dim=1)
            is_kept = scores > 0.65
            shifts, prior = output[is_kept, :4], anchors[is_kept]
            sizes = prior[:, 2:] - prior[:, :2]
            centres = prior[:, :2] + sizes * (0.5 + 0.1 * shifts[:, :2])
            sizes = sizes * torch.exp(0.2 * shifts[:, 2:])
            decoded = torch.cat([centres - sizes / 2, centres + sizes / 2], 1)
            decoded[:, 0::2].clamp_(0, 80)
            decoded[:, 1::2] *= 0.75
            labels = labels[is_kept]
            labels[overlaps(decoded, truth).max(dim=1).values < 0.3] = -1
        return {"boxes": decoded, "labels": labels}

    return run


def segmentation_step() -> Loop:
    down = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU(inplace=True))
    middle, head = nn.Conv2d(8, 8, 3, padding=1), nn.Conv2d(16, 4, 1)
    optimizer = torch.optim.SGD(filled(nn.ModuleList([down, middle, head])).parameters(), lr=0.05)
    pictures, masks = torch.tensor(floats(0, 2, 3, 16, 16)), torch.tensor(integers(1, 4, 2, 16, 16))

    def run() -> dict:
        for _ in range(3):
            fine = down(pictures)
            coarse = F.interpolate(F.relu(middle(F.max_pool2d(fine, 2))), scale_factor=2, mode="nearest")
            logits = head(torch.cat([fine, coarse], dim=1))
            chances, wanted = logits.softmax(1), F.one_hot(masks, 4).permute(0, 3, 1, 2).float()
            dice = 2 * (chances * wanted).sum((2, 3)) / ((chances + wanted).sum((2, 3)) + 1)
            loss = F.cross_entropy(logits, masks) + 1 - dice.mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        return {"loss": loss}

    return run


def class_overlaps() -> Loop:
    outputs, masks = torch.tensor(floats(0, 8, 4, 16, 16)), torch.tensor(integers(1, 5, 8, 16, 16))

    def run() -> dict:
        shared, joint = torch.zeros(4), torch.zeros(4)
        for logits, mask in zip(outputs, masks, strict=True):
            is_labelled = mask != 4
            guess, truth = logits.argmax(0)[is_labelled], mask[is_labelled]
            for label in range(4):
                shared[label] += ((guess == label) & (truth == label)).sum()
                joint[label] += ((guess == label) | (truth == label)).sum()
        return {"overlap": (shared / joint).mean().item()}

    return run


def diffusion_sampling() -> Loop:
    torch.manual_seed(0)
    model, start, betas = mlp(3, 2), torch.tensor(floats(0, 16, 2)), torch.linspace(1e-3, 0.1, 20)
    kept = torch.cumprod(1 - betas, 0)

    @torch.no_grad()
    def run() -> dict:
        x, means = start, []
        for step in reversed(range(20)):
            t = torch.full((x.size(0),), step, dtype=torch.long)
            noise = model(torch.cat([x, t[:, None].float() / 20], dim=1))
            beta = betas[t].view(-1, 1)
            means.append((x - beta / (1 - kept[t].view(-1, 1)).sqrt() * noise) / (1 - beta).sqrt())
            x = means[-1] + beta.sqrt() * torch.randn_like(x)
        return {"first mean": means[0], "drawn sample": x}

    return run


class Pictures(Dataset):
    def __init__(self) -> None:
        self.pictures = integers(0, 256, 32, 20, 20, 3).astype("uint8")
        self.mean, self.spread = torch.tensor([0.4, 0.5, 0.6]).view(3, 1, 1), torch.full((3, 1, 1), 0.25)

    def __len__(self) -> int:
        return len(self.pictures)

    def __getitem__(self, index: int) -> tuple[Tensor, int]:
        picture = torch.from_numpy(self.pictures[index]).permute(2, 0, 1).float().div(255)
        picture = picture[:, index % 4 : index % 4 + 16, 2:18]
        picture = picture.flip(-1) if index % 2 else picture
        return (picture - self.mean) / self.spread, index % 10


def transformed_batches() -> Loop:
    loader = DataLoader(Pictures(), batch_size=8)
    return lambda: {"sums": [pictures.mean().item() + labels.sum().item() for pictures, labels in loader]}


def tensor_batches() -> Loop:
    rows = TensorDataset(torch.tensor(floats(0, 256, 16)), torch.tensor(integers(1, 10, 256)))
    loader = DataLoader(rows, batch_size=32, shuffle=True)
    return lambda: {"sum": sum(features.sum().item() + labels.sum().item() for features, labels in loader)}
