# A performance setting at module level.
import torch
import torch.backends.opt_einsum

torch.backends.opt_einsum.enabled = False
result = torch.einsum("i,i", torch.arange(3.0), torch.arange(3.0))
