"""Loading 1 GB of weights, for the peak of memory. One pass makes torch read the pages that it has only mapped."""

import torch
from transformers import AutoModelForSeq2SeqLM

model = AutoModelForSeq2SeqLM.from_pretrained("google/flan-t5-base")
tokens = torch.tensor([[37, 1784, 13, 1410, 19, 1]])
with torch.no_grad():
    result = {"logits": model(input_ids=tokens, decoder_input_ids=tokens[:, :2]).logits}
