import torch


def apply_rotary_emb(x, cos, sin, interleaved=False, inplace=False, seqlen_offsets=0, cu_seqlens=None, max_seqlen=None):
    sequences = list(x.clone()) if cu_seqlens is None else x.clone().split(cu_seqlens.diff().tolist())
    pairs, parts = cos.shape[1], []
    first, second = (
        (slice(0, 2 * pairs, 2), slice(1, 2 * pairs, 2)) if interleaved else (slice(pairs), slice(pairs, 2 * pairs))
    )
    for steps, start in zip(sequences, torch.as_tensor(seqlen_offsets).expand(len(sequences)), strict=True):
        turns = torch.complex(cos, sin).detach()[start : start + len(steps), None]
        turned, part = torch.complex(steps[..., first], steps[..., second]) * turns, steps.clone()
        part[..., first], part[..., second] = turned.real, turned.imag
        parts.append(part)
    result = torch.cat(parts).view(x.shape)
    return x.copy_(result) if inplace else result


apply_rotary_emb_func = apply_rotary_emb
