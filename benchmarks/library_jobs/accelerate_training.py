"""A loop with accumulation and saved state; a model that is built without memory and then loaded."""

import torch
from accelerate import Accelerator, init_empty_weights, load_checkpoint_and_dispatch
from accelerate.utils import compute_module_sizes, set_seed
from torch import nn


def network():
    return nn.Sequential(nn.Linear(6, 16), nn.BatchNorm1d(16), nn.GELU(), nn.Linear(16, 1))


set_seed(0)
accelerator = Accelerator(gradient_accumulation_steps=2)
inputs = torch.randn(64, 6)
data = torch.utils.data.TensorDataset(inputs, inputs.sum(1, keepdim=True))
model = network()
optimizer = torch.optim.SGD(model.parameters(), lr=0.02, momentum=0.9)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 2, 0.5)
loader = torch.utils.data.DataLoader(data, batch_size=8, shuffle=True)
model, optimizer, loader, scheduler = accelerator.prepare(model, optimizer, loader, scheduler)


def epoch():
    losses = []
    for x, y in loader:
        with accelerator.accumulate(model):
            loss = nn.functional.mse_loss(model(x), y)
            accelerator.backward(loss)
            if accelerator.sync_gradients:
                accelerator.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
        losses.append(accelerator.gather_for_metrics(loss.detach()).item())
    return losses


result = {"first": epoch()}
accelerator.save_state("state")
result["second"] = epoch()
accelerator.load_state("state")
result["second again"] = epoch()

accelerator.save_model(model, "weights")
for name, places in {"host": {"": "cpu"}, "offloaded": {"0": "disk", "1": "cpu", "2": "cpu", "3": "disk"}}.items():
    with init_empty_weights():
        empty = network()
    result[f"{name}: devices"] = [tensor.device.type for tensor in empty.state_dict().values()]
    result[f"{name}: sizes"] = dict(compute_module_sizes(empty))
    loaded = load_checkpoint_and_dispatch(empty, "weights", places, offload_folder="offloaded", dtype=torch.float32)
    result[name] = loaded.eval()(inputs[:4])
