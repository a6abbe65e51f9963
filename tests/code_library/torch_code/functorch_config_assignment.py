# A compiler setting at module level.
import torch
import torch._functorch.config

torch._functorch.config.enable_autograd_cache = True
result = torch.arange(3.0)
