"""`Trainer`: training with evaluation, resuming from a checkpoint, and bfloat16."""

import torch
from transformers import (
    BertConfig,
    BertForSequenceClassification,
    LlamaConfig,
    LlamaForCausalLM,
    Trainer,
    TrainingArguments,
    set_seed,
)

SIZES = {"vocab_size": 64, "hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
set_seed(0)
tokens = torch.randint(1, 64, (32, 12))
texts = [{"input_ids": row, "labels": row} for row in tokens]
classes = [{"input_ids": row, "labels": int(row[0] > 32)} for row in tokens]


def trained(kind, config, data, folder, resume=None, metrics=None, **options):
    set_seed(1)
    arguments = TrainingArguments(
        folder,
        max_steps=8,
        learning_rate=1e-3,
        warmup_steps=2,
        weight_decay=0.01,
        logging_steps=1,
        save_steps=4,
        report_to=[],
        disable_tqdm=True,
        **options,
    )
    arguments.per_device_train_batch_size = 4 // max(arguments.n_gpu, 1)  # it uses all GPUs, but only one NPU
    trainer = Trainer(kind(config), arguments, train_dataset=data, eval_dataset=data[:8], compute_metrics=metrics)
    trainer.train(resume_from_checkpoint=resume)
    steps = [entry for entry in trainer.state.log_history if "loss" in entry]
    return trainer, {name: [float(entry[name]) for entry in steps] for name in ("loss", "grad_norm", "learning_rate")}


def accuracy(prediction):
    return {"accuracy": float((prediction.predictions.argmax(-1) == prediction.label_ids).mean())}


result = {}
llama = LlamaConfig(**SIZES, num_key_value_heads=2)
options = {"gradient_accumulation_steps": 2, "gradient_checkpointing": True}
trainer, result["llama"] = trained(LlamaForCausalLM, llama, texts, "llama", **options)
result["weights"] = trainer.model.lm_head.weight
trainer, result["resumed"] = trained(LlamaForCausalLM, llama, texts, "llama", "llama/checkpoint-4", **options)
result["resumed weights"] = trainer.model.lm_head.weight

# On a card, dropout draws Paddle's numbers and bfloat16 has other kernels, so the rest is for the host.
if not torch.cuda.is_available():
    options = {"eval_strategy": "steps", "eval_steps": 4, "load_best_model_at_end": True, "dataloader_num_workers": 1}
    bert = BertConfig(**SIZES)
    trainer, result["bert"] = trained(BertForSequenceClassification, bert, classes, "bert", None, accuracy, **options)
    result["accuracy"] = trainer.evaluate()["eval_accuracy"]
    result["predictions"] = trainer.predict(classes).predictions
    _, result["bert resumed"] = trained(BertForSequenceClassification, bert, classes, "again", "bert/checkpoint-4")

    _, history = trained(LlamaForCausalLM, llama, texts, "half", bf16=True, use_cpu=True)
    result["loss in bfloat16"] = history["loss"]
