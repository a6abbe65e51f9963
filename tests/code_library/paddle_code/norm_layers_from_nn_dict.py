# The usual way to exempt normalisation layers from weight decay.
import paddle_shims as shims

# TODO(torch2paddle): T101 torch.nn.__dict__.items is not converted. Write it with Paddle's API, or add a rule for it.
norms = tuple(cls for name, cls in shims.unsupported("torch.nn.__dict__.items")() if "Norm" in name)
model = shims.nn.Sequential(shims.nn.Conv2d(1, 2, 1), shims.nn.BatchNorm2d(2), shims.nn.GroupNorm(1, 2))
result = [isinstance(m, norms) for m in model]
