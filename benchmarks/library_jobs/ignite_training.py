"""A trainer and an evaluator with metrics, a schedule, and a checkpoint from which training resumes."""

import torch
from ignite.engine import Events, create_supervised_evaluator, create_supervised_trainer
from ignite.handlers import Checkpoint, DiskSaver, PiecewiseLinear, TerminateOnNan
from ignite.metrics import Accuracy, ConfusionMatrix, Fbeta, Loss, Precision, RunningAverage, TopKCategoricalAccuracy
from ignite.utils import manual_seed
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "cpu"
x = torch.randn(96, 6)
loader = DataLoader(TensorDataset(x, x[:, :3].argmax(1)), batch_size=16, shuffle=True)
model = nn.Sequential(nn.Linear(6, 16), nn.BatchNorm1d(16), nn.ReLU(), nn.Linear(16, 3)).to(device)
optimizer, criterion = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9), nn.CrossEntropyLoss()
trainer = create_supervised_trainer(model, optimizer, criterion, device=device, gradient_accumulation_steps=2)
metrics = {
    "accuracy": Accuracy(),
    "top two": TopKCategoricalAccuracy(2),
    "loss": Loss(criterion),
    "precision": Precision(),
    "F1": Fbeta(1.0),
    "confusion": ConfusionMatrix(3),
}
evaluator = create_supervised_evaluator(model, metrics, device=device)
RunningAverage(output_transform=lambda loss: loss).attach(trainer, "running loss")
saved = {"model": model, "optimizer": optimizer, "trainer": trainer}
checkpoint = Checkpoint(saved, DiskSaver("checkpoints"))
trainer.add_event_handler(Events.ITERATION_STARTED, PiecewiseLinear(optimizer, "lr", [(0, 0.1), (30, 0.01)]))
trainer.add_event_handler(Events.ITERATION_COMPLETED, TerminateOnNan())
trainer.add_event_handler(Events.EPOCH_COMPLETED, checkpoint)
result = {}


@trainer.on(Events.EPOCH_COMPLETED)
def evaluate():
    result[f"epoch {trainer.state.epoch}"] = {**trainer.state.metrics, **evaluator.run(loader).metrics}


trainer.run(loader, max_epochs=2)
Checkpoint.load_objects(saved, checkpoint.last_checkpoint)
trainer.run(loader, max_epochs=4)
