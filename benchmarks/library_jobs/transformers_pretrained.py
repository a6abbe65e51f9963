"""Published models: loading, saving, the ways of generating, and the pipelines."""

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

result = {}
tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2", padding_side="left")
tokenizer.pad_token = tokenizer.eos_token
model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
batch = tokenizer(["The capital of France is", "Hello"], return_tensors="pt", padding=True)
with torch.no_grad():
    result["log-probabilities"] = model(**batch).logits[:, -1].log_softmax(-1)
ways = {
    "greedy": {},
    "beams": {"num_beams": 3, "no_repeat_ngram_size": 2},
    "sampled": {"do_sample": True, "top_k": 20, "top_p": 0.9, "temperature": 0.8, "repetition_penalty": 1.2},
    "static cache": {"cache_implementation": "static"},
}
for name, options in ways.items():
    torch.manual_seed(0)
    result[name] = model.generate(**batch, max_new_tokens=8, pad_token_id=tokenizer.eos_token_id, **options)

model.save_pretrained("saved", max_shard_size="200MB")
again = AutoModelForCausalLM.from_pretrained("saved", attn_implementation="eager", device_map="cpu")
result["tied"] = again.lm_head.weight is again.transformer.wte.weight
result["saved"] = again.generate(**batch, max_new_tokens=4, pad_token_id=tokenizer.eos_token_id)
result["bfloat16"] = AutoModel.from_pretrained("saved", dtype=torch.bfloat16).wte.weight[:4].float()
result["text"] = pipeline("text-generation", model=model, tokenizer=tokenizer)(
    "Once upon a time", max_new_tokens=6, do_sample=False
)

t5 = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small")
words = AutoTokenizer.from_pretrained("google-t5/t5-small")(
    "translate English to German: Good day.", return_tensors="pt"
)
result["t5"] = t5.generate(**words, max_new_tokens=8)

sentiment = pipeline("text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english")
result["sentiment"] = sentiment(["A fine film.", "A waste of two hours, sadly."], batch_size=2)
result["mask"] = pipeline("fill-mask", "distilbert/distilbert-base-uncased")("Paris is the [MASK] of France.", top_k=2)
result["entities"] = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="simple")("Ada lives in London.")

rows, columns = np.mgrid[:224, :224]
picture = Image.fromarray(np.stack([rows, columns, (rows + columns) // 2], -1).astype("uint8"))
result["picture"] = pipeline("image-classification", "microsoft/resnet-50")(picture, top_k=3)
tone = np.sin(np.arange(16000) * 0.1).astype("float32")
speech = pipeline("automatic-speech-recognition", "openai/whisper-tiny")
result["speech"] = speech(tone, generate_kwargs={"max_new_tokens": 4, "num_beams": 1})
