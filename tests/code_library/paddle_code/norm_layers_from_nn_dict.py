# The usual way to exempt normalisation layers from weight decay.
from paddle_shims import nn

norms = tuple(cls for name, cls in nn.__dict__.items() if "Norm" in name)
model = nn.Sequential(nn.Conv2d(1, 2, 1), nn.BatchNorm2d(2), nn.GroupNorm(1, 2))
result = [isinstance(m, norms) for m in model]
