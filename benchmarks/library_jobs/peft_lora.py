"""LoRA: training, saving the adapter, loading it, and merging it."""

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, LlamaConfig

device = "cuda" if torch.cuda.is_available() else "cpu"
torch.manual_seed(0)
config = LlamaConfig(vocab_size=64, hidden_size=32, intermediate_size=48, num_hidden_layers=2, num_attention_heads=4)
AutoModelForCausalLM.from_config(config).save_pretrained("base")
tokens = torch.randint(1, 64, (4, 12)).to(device)

result = {}
for name, options in {"lora": {}, "dora": {"use_dora": True, "modules_to_save": ["lm_head"]}}.items():
    lora = LoraConfig(r=4, lora_alpha=8, target_modules=["q_proj", "v_proj"], task_type="CAUSAL_LM", **options)
    model = get_peft_model(AutoModelForCausalLM.from_pretrained("base"), lora).to(device).train()
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=1e-2)
    losses = []
    for _ in range(5):
        loss = model(input_ids=tokens, labels=tokens).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    model.save_pretrained(name)
    loaded = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained("base").to(device), name)
    with torch.no_grad(), loaded.disable_adapter():
        without = loaded(input_ids=tokens).logits
    result[name] = {
        "trainable": model.get_nb_trainable_parameters(),
        "losses": losses,
        "without": without,
        "tokens": loaded.generate(input_ids=tokens[:1], max_new_tokens=5, do_sample=False),
        "merged": loaded.merge_and_unload()(tokens).logits,
    }
