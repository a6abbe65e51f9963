"""A model whose code comes with its weights, under `trust_remote_code`."""

import json
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModel

FILES = {
    "configuration_peak.py": """
from transformers import PretrainedConfig


class PeakConfig(PretrainedConfig):
    model_type = "peak"
""",
    "pooling.py": """
import torch


def peak(states):
    return torch.cat([states.max(1)[0], states.std(1)], dim=-1)
""",
    "modeling_peak.py": """
import torch.nn as nn
from transformers import PreTrainedModel

from .configuration_peak import PeakConfig
from .pooling import peak


class PeakModel(PreTrainedModel):
    config_class = PeakConfig

    def __init__(self, config):
        super().__init__(config)
        self.embedding = nn.Embedding(16, 8)
        self.head = nn.Linear(16, 3)
        self.post_init()

    def forward(self, input_ids):
        return self.head(peak(self.embedding(input_ids)))
""",
    "config.json": json.dumps(
        {
            "model_type": "peak",
            "auto_map": {"AutoConfig": "configuration_peak.PeakConfig", "AutoModel": "modeling_peak.PeakModel"},
        }
    ),
}
Path("peak").mkdir(exist_ok=True)
for name, text in FILES.items():
    Path("peak", name).write_text(text)

torch.manual_seed(0)
model = AutoModel.from_config(AutoConfig.from_pretrained("peak", trust_remote_code=True), trust_remote_code=True)
model.save_pretrained("saved")
tokens = torch.randint(0, 16, (2, 5))
result = {
    "built": model(tokens),
    "loaded": AutoModel.from_pretrained("saved", trust_remote_code=True)(tokens),
    "saved code": Path("saved/pooling.py").read_text(),
}
