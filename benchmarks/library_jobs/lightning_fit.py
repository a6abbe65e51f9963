"""Lightning's `Trainer` and `Fabric`: fitting, callbacks, loggers, checkpoints and resuming."""

import glob
import os
import traceback

import lightning as L
import pytorch_lightning as pl
import torch
import torchmetrics
from lightning.pytorch import callbacks, loggers
from lightning.pytorch.tuner import Tuner
from lightning.pytorch.utilities import grad_norm, measure_flops
from lightning.pytorch.utilities.model_summary import ModelSummary
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

QUIET = {"accelerator": "cpu", "logger": False, "enable_progress_bar": False, "enable_checkpointing": False}


def batches(size=8, **options):
    points = torch.randn(32, 4, generator=torch.Generator().manual_seed(1))
    return DataLoader(TensorDataset(points, points[:, :3].argmax(1)), batch_size=size, **options)


class Steps:
    def build(self):
        self.body = nn.Sequential(nn.Linear(4, 8, bias=False), nn.BatchNorm1d(8), nn.Tanh(), nn.Dropout(0.1))
        self.head, self.accuracy = nn.Linear(8, 3), torchmetrics.Accuracy("multiclass", num_classes=3)

    def forward(self, x):
        return self.head(self.body(x))

    def training_step(self, batch, index):
        loss = nn.functional.cross_entropy(self(batch[0]), batch[1])
        self.log("loss", loss, on_epoch=True, prog_bar=True)
        return loss

    def on_before_optimizer_step(self, optimizer):
        self.log_dict(grad_norm(self.head, 2))

    def validation_step(self, batch, index):
        logits = self(batch[0])
        self.accuracy(logits, batch[1])
        self.log_dict({"val_loss": nn.functional.cross_entropy(logits, batch[1]), "accuracy": self.accuracy})
        self.log("largest", logits.max(), reduce_fx="max")

    test_step = validation_step

    def predict_step(self, batch, index):
        return self(batch[0])

    def configure_optimizers(self):
        optimizer = torch.optim.AdamW((p for p in self.parameters() if p.requires_grad), self.hparams.lr)
        return [optimizer], [torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.8)]


class Model(Steps, L.LightningModule):
    def __init__(self, lr=0.02):
        super().__init__()
        self.save_hyperparameters()
        self.build()


class OldModel(Steps, pl.LightningModule):
    def __init__(self, lr=0.02):
        super().__init__()
        self.save_hyperparameters()
        self.build()


class Manual(Model):
    def training_step(self, batch, index):
        for optimizer in self.optimizers():
            with self.toggled_optimizer(optimizer):
                optimizer.zero_grad()
                self.manual_backward(nn.functional.cross_entropy(self(batch[0]), batch[1]))
                self.clip_gradients(optimizer, 0.1, "value")
                optimizer.step()

    def on_before_optimizer_step(self, optimizer):
        pass

    def configure_optimizers(self):
        self.automatic_optimization = False
        return torch.optim.SGD(self.body.parameters(), 0.1), torch.optim.Adam(self.head.parameters())


class Plateau(Model):
    def configure_optimizers(self):
        optimizer = torch.optim.LBFGS(self.parameters(), 0.1, max_iter=2)
        scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, "max", patience=0)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": scheduler, "monitor": "val_loss"}}


class Data(L.LightningDataModule):
    def train_dataloader(self):
        return batches(shuffle=True, num_workers=1)

    def val_dataloader(self):
        return batches()

    test_dataloader = predict_dataloader = val_dataloader


def fitted(model=None, epochs=3, library=L, resume=None, **options):
    model, trainer = model or Model(), library.Trainer(max_epochs=epochs, **{**QUIET, **options})
    trainer.fit(model, batches(shuffle=True), batches(), ckpt_path=resume)
    return [dict(model.state_dict()), dict(trainer.callback_metrics), trainer.global_step]


def with_defaults():
    L.seed_everything(3, workers=True)
    model, trainer = Model(), L.Trainer(max_epochs=2, accelerator="cpu", log_every_n_steps=1, deterministic=True)
    model.example_input_array = torch.zeros(2, 4)
    trainer.fit(model, Data())
    summary = ModelSummary(model, max_depth=-1)
    sizes = summary.layer_types, summary.param_nums, summary.out_sizes, summary.total_flops
    return trainer.test(datamodule=Data(), ckpt_path="best"), trainer.predict(model, Data()), sizes


def resumed(library=L, kind=Model):
    folder = library.__name__
    hooks = callbacks if library is L else pl.callbacks
    saving = hooks.ModelCheckpoint(folder, monitor="val_loss", save_top_k=2, save_last=True)
    first = fitted(kind(), 2, library, callbacks=[saving], enable_checkpointing=True)
    loaded = kind.load_from_checkpoint(saving.best_model_path, map_location="cpu")
    loaded.freeze()
    names = sorted(map(os.path.basename, glob.glob(f"{folder}/*")))
    return first, names, loaded(torch.ones(1, 4)), fitted(kind(), 4, library, f"{folder}/last.ckpt")


def logged():
    writers = [loggers.CSVLogger("logs"), loggers.TensorBoardLogger("board")]
    monitors = [callbacks.LearningRateMonitor("step", log_momentum=True)]
    seen = fitted(logger=writers, callbacks=monitors, log_every_n_steps=2, profiler="simple")
    with open("logs/lightning_logs/version_0/metrics.csv") as file:
        return seen, file.readline(), len(file.readlines())


def finetuned():
    model = Model()
    model.backbone = model.body
    return fitted(model, callbacks=[callbacks.BackboneFinetuning(1, train_bn=False)])


def manual():
    model = Manual()
    model.automatic_optimization = False
    return fitted(model)


def tuned():
    finder = Tuner(L.Trainer(max_epochs=9, **QUIET)).lr_find(Model(), batches(), num_training=20, max_lr=0.1)
    return finder.results, finder.suggestion()


def fabric():
    runner = L.Fabric(accelerator="cpu")
    runner.launch()
    model = nn.Linear(4, 3)
    model, optimizer = runner.setup(model, torch.optim.Adam(model.parameters(), 0.1))
    for points, labels in runner.setup_dataloaders(batches(shuffle=True)):
        optimizer.zero_grad()
        runner.backward(nn.functional.cross_entropy(model(points), labels))
        runner.clip_gradients(model, optimizer, max_norm=0.5)
        optimizer.step()
    runner.save("fabric.ckpt", {"model": model, "optimizer": optimizer, "step": 4})
    other = nn.Linear(4, 3)
    return runner.load("fabric.ckpt", {"model": other})["step"], other.weight, runner.all_gather(other.bias)


def flops():
    with torch.device("meta"):
        model, points = nn.Sequential(nn.Linear(4, 8), nn.ReLU(), nn.Linear(8, 3)), torch.randn(5, 4)
    return [measure_flops(model, lambda: model(points), loss) for loss in (None, lambda output: output.sum())]


JOBS = {
    **{job.__name__: job for job in (with_defaults, resumed, logged, finetuned, manual, tuned, fabric, flops)},
    "pytorch_lightning": lambda: resumed(pl, OldModel),
    "accumulated": lambda: fitted(accumulate_grad_batches=3, gradient_clip_val=0.1, val_check_interval=0.5),
    "stopped": lambda: fitted(epochs=9, callbacks=[callbacks.EarlyStopping("val_loss", 0.2, 1)], detect_anomaly=True),
    "averaged": lambda: fitted(epochs=4, callbacks=[callbacks.StochasticWeightAveraging(0.01, 2, 2, device=None)]),
    "moving_average": lambda: fitted(callbacks=[callbacks.EMAWeightAveraging(decay=0.5)]),
    "pruned": lambda: fitted(callbacks=[callbacks.ModelPruning("l1_unstructured", amount=0.2)]),
    "plateau": lambda: fitted(Plateau(), 2),
    "double": lambda: fitted(precision="64-true"),
    "mixed in bfloat16": lambda: list(fitted(Model(0.001), 1, precision="bf16-mixed")[0].values()),
    "whole in bfloat16": lambda: list(fitted(Model(0.001), 1, precision="bf16-true")[0].values()),
}


result = {}
for name, job in JOBS.items():
    if name.split()[0] in os.environ.get("ONLY", name).split():
        torch.manual_seed(0)
        try:
            result[name] = job()
        except Exception:  # the other entries still tell something
            result[name] = {"error": traceback.format_exc()}
