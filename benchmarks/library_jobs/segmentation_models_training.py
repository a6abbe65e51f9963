"""Five architectures, the losses and the metrics, and a saved model."""

import segmentation_models_pytorch as smp
import torch

torch.manual_seed(0)
images, masks = torch.randn(2, 3, 64, 64), torch.randint(0, 3, (2, 64, 64))
result = {}
encoders = {"unet": "resnet18", "fpn": "mobilenet_v2", "deeplabv3plus": "resnet18", "segformer": "mit_b0"}
for name, encoder in {**encoders, "linknet": "efficientnet-b0"}.items():
    model = smp.create_model(name, encoder, encoder_weights=None, classes=3).eval()
    result[name] = model.predict(images)

model = smp.Unet("resnet18", encoder_weights=None, classes=3, encoder_depth=3, decoder_channels=(16, 8, 8))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for name in ("DiceLoss", "JaccardLoss", "FocalLoss", "TverskyLoss", "LovaszLoss"):
    loss = getattr(smp.losses, name)("multiclass")(model(images), masks)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    result[name] = loss.item()
counts = smp.metrics.get_stats(masks.roll(1, 2), masks, mode="multiclass", num_classes=3)
result["metrics"] = [
    smp.metrics.iou_score(*counts, reduction="micro"),
    smp.metrics.f1_score(*counts, reduction="macro"),
]
model.save_pretrained("saved")
result["reloaded"] = smp.from_pretrained("saved").predict(images)
