# Tracing calls the model, so BatchNorm in training mode moves its statistics.
import torch

model = torch.nn.BatchNorm1d(2)
torch.jit.trace(model, torch.arange(8.0).view(4, 2), check_trace=False)
result = model.running_mean
