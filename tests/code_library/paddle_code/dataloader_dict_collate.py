"""Variable-length dict samples, a custom collate function, Subset and the default collate."""

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims.nn.utils.rnn import pad_sequence
from paddle_shims.utils.data import DataLoader, Dataset, Subset, TensorDataset


class Reviews(Dataset):
    def __init__(self, n):
        rng = np.random.RandomState(4)
        self.rows = [rng.randint(1, 30, rng.randint(2, 7)) for _ in range(n)]

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        row = self.rows[i]
        return {"id": f"r{i}", "tokens": shims.as_tensor(row), "label": int(row.sum() % 2), "score": float(row.mean())}


def collate(samples):
    samples = sorted(samples, key=lambda s: -len(s["tokens"]))
    tokens = pad_sequence([s["tokens"] for s in samples], batch_first=True)
    return {
        "ids": [s["id"] for s in samples],
        "tokens": tokens,
        "mask": tokens.ne(0),
        "labels": shims.LongTensor([s["label"] for s in samples]),
    }


data = Reviews(11)
options = dict(batch_size=3, num_workers=0, pin_memory=False)
train = DataLoader(Subset(data, range(8)), collate_fn=collate, drop_last=True, **options)
seen = []
for batch in train:
    batch = {k: v.to("cpu") if paddle.is_tensor(v) else v for k, v in batch.items()}
    seen.append([batch["ids"], batch["mask"].sum(dim=1), batch["tokens"], batch["labels"]])

single = next(iter(DataLoader(data, batch_size=1, sampler=[9, 10])))
features = paddle.arange(10.0).view(5, 2)
sums = [(x.sum() * y.float().mean()).item() for x, y in DataLoader(TensorDataset(features, paddle.arange(5)), 2)]
result = {"seen": seen, "single": single, "sums": sums, "sizes": [len(train), len(train.dataset), train.batch_size]}
