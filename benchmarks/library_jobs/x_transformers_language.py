"""Small language models with several kinds of attention: training, and greedy generation with a cache."""

import torch
from x_transformers import AutoregressiveWrapper, Decoder, TransformerWrapper, XTransformer

torch.manual_seed(0)
tokens = torch.randint(0, 32, (4, 17))
kinds = {
    "plain": {},
    "rotary": {"rotary_pos_emb": True, "use_rmsnorm": True, "ff_glu": True, "attn_flash": True, "attn_kv_heads": 2},
    "alibi": {"alibi_pos_bias": True, "attn_qk_norm": True},
    "relative": {"rel_pos_bias": True, "attn_num_mem_kv": 2, "macaron": True},
}
result = {}
for name, options in kinds.items():
    layers = Decoder(dim=64, depth=2, heads=4, **options)
    model = AutoregressiveWrapper(TransformerWrapper(num_tokens=32, max_seq_len=32, attn_layers=layers))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    losses = []
    for _ in range(3):
        loss = model(tokens)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    result[name] = {"losses": losses, "tokens": model.generate(tokens[:2, :4], 6, temperature=0.0)}

sides = {"num_tokens": 32, "depth": 1, "heads": 2, "max_seq_len": 32}
translator = XTransformer(dim=32, **{f"{side}_{key}": value for side in ("enc", "dec") for key, value in sides.items()})
result["translation"] = translator(tokens, tokens.flip(1), mask=tokens > 3)
