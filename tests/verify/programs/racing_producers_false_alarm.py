# Data that differs from one torch run to the next is reported as a fault in the model's forward.
import os

import torch

model = torch.nn.Linear(1, 1)
result = model(torch.tensor([[float(os.getpid())]]))  # stands for batches from racing worker processes
