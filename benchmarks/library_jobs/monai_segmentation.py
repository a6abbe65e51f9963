"""Segmenting volumes: transforms, a data loader, training, sliding-window inference and metrics."""

import numpy as np
import torch
from monai import transforms as T
from monai.data import DataLoader, Dataset, create_test_image_3d, decollate_batch, set_track_meta
from monai.inferers import sliding_window_inference
from monai.losses import DiceCELoss
from monai.metrics import DiceMetric
from monai.networks.nets import DenseNet, SegResNet, UNet
from monai.utils import set_determinism

set_determinism(0)
set_track_meta(False)  # a MetaTensor loses its metadata in each operator on Paddle
keys, state = ("image", "label"), np.random.RandomState(0)
volumes = [create_test_image_3d(24, 24, 24, 3, 6, 2, num_seg_classes=1, random_state=state) for _ in range(4)]
prepare = T.Compose(
    [
        T.EnsureChannelFirstd(keys, channel_dim="no_channel"),
        T.ScaleIntensityd("image"),
        T.RandSpatialCropd(keys, (16, 16, 16), random_size=False),
        T.RandFlipd(keys, prob=0.5, spatial_axis=0),
        T.RandRotate90d(keys, prob=0.5),
    ]
)
loader = DataLoader(Dataset([dict(zip(keys, pair, strict=True)) for pair in volumes], prepare), batch_size=2)
model = UNet(3, 1, 2, channels=(4, 8, 16), strides=(2, 2), num_res_units=1)
optimizer, criterion = torch.optim.SGD(model.parameters(), lr=0.05), DiceCELoss(to_onehot_y=True, softmax=True)
result = {"losses": []}
for batch in [*loader, *loader]:
    loss = criterion(model(batch["image"]), batch["label"])
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    result["losses"].append(loss.item())

image, label = (torch.as_tensor(part)[None, None] for part in volumes[0])
with torch.no_grad():
    result["windows"] = sliding_window_inference(image, (16, 16, 16), 2, model.eval(), mode="gaussian")
    result["SegResNet"] = SegResNet(blocks_down=(1, 1), blocks_up=(1,)).eval()(image)
    result["DenseNet"] = DenseNet(3, 1, 2, init_features=4, growth_rate=2, block_config=(1, 1)).eval()(image)
metric = DiceMetric()
metric([T.AsDiscrete(argmax=True)(one) for one in decollate_batch(result["windows"])], label)
result["dice"] = metric.aggregate().item()
