"""Small models of many architectures: initial weights, output, gradients, a round trip to disk, and greedy tokens."""

import os
import traceback

import torch
import transformers
from transformers import AutoConfig

SMALL = {
    "vocab_size": 96,
    **dict.fromkeys(("hidden_size", "d_model", "n_embd", "dim", "embedding_size", "word_embed_proj_dim"), 32),
    **dict.fromkeys(("pooler_hidden_size", "input_embedding_size", "output_embedding_size", "projection_dim"), 32),
    **dict.fromkeys(("intermediate_size", "d_ff", "ffn_dim", "encoder_ffn_dim", "decoder_ffn_dim", "hidden_dim"), 48),
    **dict.fromkeys(("moe_intermediate_size", "shared_expert_intermediate_size", "d_inner", "ffn_hidden_size"), 16),
    **dict.fromkeys(("num_hidden_layers", "n_layer", "n_layers", "num_layers", "num_decoder_layers"), 2),
    **dict.fromkeys(("encoder_layers", "decoder_layers", "num_key_value_heads", "num_experts_per_tok"), 2),
    **dict.fromkeys(("num_attention_heads", "n_head", "n_heads", "num_heads", "num_experts", "num_local_experts"), 4),
    **dict.fromkeys(("encoder_attention_heads", "decoder_attention_heads", "rotary_dim", "n_routed_experts"), 4),
    **dict.fromkeys(("head_dim", "d_kv", "d_head", "patch_size"), 8),
    **{"image_size": 32, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1},
}
STAGES = {"depths": [1, 1, 1, 1], "hidden_sizes": [8, 16, 16, 32]}
WAVES = {"conv_dim": [16, 16], "conv_stride": [4, 2], "conv_kernel": [8, 3], "num_conv_pos_embedding_groups": 4}
OWN = {
    "gpt_neo": {"attention_types": [[["global", "local"], 1]]},
    "deepseek_v3": {
        "n_group": 2,
        "topk_group": 1,
        "first_k_dense_replace": 1,
        "num_key_value_heads": 4,
        "head_dim": 64,
    },
    "falcon": {"head_dim": None},
    "longformer": {"attention_window": 4},
    "t5": {"decoder_start_token_id": 1},
    "resnet": STAGES,
    "convnext": {**STAGES, "patch_size": 4},
    "poolformer": STAGES,
    "swin": {"depths": [2, 1], "num_heads": [2, 4], "embed_dim": 16, "window_size": 4, "patch_size": 4},
    "segformer": {**STAGES, "num_attention_heads": [1, 2, 2, 4]},
    **dict.fromkeys(("wav2vec2", "hubert", "wavlm"), WAVES),
    "whisper": {"num_mel_bins": 8, "max_source_positions": 10, "begin_suppress_tokens": [2]},
}
FAMILIES = {
    "CausalLM": """gpt2 gpt_neo gpt_neox gptj gpt_bigcode opt bloom falcon mpt codegen llama mistral mixtral qwen2 qwen3
        qwen2_moe qwen3_moe gemma gemma2 gemma3_text phi phi3 olmo2 stablelm starcoder2 cohere granite glm4 deepseek_v3
        gpt_oss mamba""",
    "MaskedLM": "bert roberta xlm-roberta albert distilbert electra deberta-v2 mpnet modernbert longformer roformer",
    "Seq2SeqLM": "t5 mt5 bart mbart marian pegasus m2m_100",
    "ImageClassification": "vit poolformer beit dinov2 swin resnet convnext segformer mobilenet_v2",
    "CTC": "wav2vec2 hubert wavlm",
    "SpeechSeq2Seq": "whisper",
}


def inputs_for(family):
    tokens, mask = torch.randint(3, 96, (2, 8)), torch.ones(2, 8, dtype=torch.long)
    mask[1, 6:] = 0
    return {
        "ImageClassification": {"pixel_values": torch.randn(2, 3, 32, 32), "labels": torch.tensor([0, 1])},
        "CTC": {"input_values": torch.randn(2, 400), "labels": tokens},
        "SpeechSeq2Seq": {"input_features": torch.randn(2, 8, 20), "labels": tokens},
    }.get(family, {"input_ids": tokens, "attention_mask": mask, "labels": tokens})


def run(family, name):
    torch.manual_seed(0)
    defaults = AutoConfig.for_model(name).to_dict()
    sizes = {**{key: value for key, value in SMALL.items() if key in defaults}, **OWN.get(name, {})}
    kind = getattr(transformers, f"AutoModelFor{family}")
    kind.from_config(AutoConfig.for_model(name, **{k: v for k, v in sizes.items() if v is not None})).save_pretrained(
        name
    )
    model, inputs = kind.from_pretrained(name), inputs_for(family)
    output = model(**inputs)
    output.loss.backward()
    seen = {"loss": output.loss, "logits": output.logits}
    seen["gradients"] = {key: p.grad.flatten()[:64] for key, p in model.named_parameters() if p.grad is not None}
    if model.can_generate() and family != "MaskedLM":
        del inputs["labels"]
        if family == "CausalLM":  # padded on the left only here: torch's gradient of a wholly masked row is not exact
            inputs["attention_mask"] = inputs["attention_mask"].flip(1)
        seen["tokens"] = model.generate(**inputs, max_new_tokens=4, do_sample=False, num_beams=1)
    return seen


transformers.logging.set_verbosity_error()
result = {}
for family, names in FAMILIES.items():
    for name in names.split():
        if name in os.environ.get("ONLY", name).split():
            try:
                result[name] = run(family, name)
            except Exception:  # the other architectures still tell something
                result[name] = {"error": traceback.format_exc()}
