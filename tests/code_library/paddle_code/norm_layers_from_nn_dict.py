# The usual way to exempt normalisation layers from weight decay.
import paddle_shims as shims

norms = tuple(cls for name, cls in shims.nn.__dict__.items() if "Norm" in name)
model = shims.nn.Sequential(shims.nn.Conv2d(1, 2, 1), shims.nn.BatchNorm2d(2), shims.nn.GroupNorm(1, 2))
result = [isinstance(m, norms) for m in model]
