import torch

from .layers.rotary import apply_rotary_emb


def _sequence(q, k, v, scale, causal, window, softcap, slopes):
    """The results and the log-sum-exps for [length, heads, features]."""
    k, v = (part.repeat_interleave(q.shape[1] // part.shape[1], 1) for part in (k, v))
    rows, totals = [], []
    for index, query in enumerate(q):
        place = index + len(k) - len(q)
        first = 0 if window[0] < 0 else place - window[0]
        last = place if causal else len(k) if window[1] < 0 else place + window[1]
        seen = torch.tensor([key for key in range(len(k)) if first <= key <= last], dtype=torch.int64)
        scores = (k[seen] * query).sum(-1) * (q.shape[-1] ** -0.5 if scale is None else scale)
        scores = torch.tanh(scores / softcap) * softcap if softcap else scores
        scores = scores if slopes is None else scores - slopes * (seen - place).abs()[:, None]
        rows.append((scores.softmax(0)[..., None] * v[seen]).sum(0))
        totals.append(scores.logsumexp(0))
    return torch.stack(rows), torch.stack(totals, -1)


def _slopes(slopes, index):
    return slopes if slopes is None or slopes.ndim == 1 else slopes[index]


def _batch(
    sequences,
    dropout_p=0.0,
    softmax_scale=None,
    causal=False,
    window_size=(-1, -1),
    softcap=0.0,
    alibi_slopes=None,
    deterministic=False,
    return_attn_probs=False,
    block_table=None,
):
    assert not dropout_p and not return_attn_probs and block_table is None
    return [
        _sequence(*parts, softmax_scale, causal, window_size, softcap, _slopes(alibi_slopes, index))[0]
        for index, parts in enumerate(sequences)
    ]


def flash_attn_func(q, k, v, *args, **kwargs):
    return torch.stack(_batch(zip(q, k, v, strict=True), *args, **kwargs))


def flash_attn_kvpacked_func(q, kv, *args, **kwargs):
    return flash_attn_func(q, *kv.unbind(2), *args, **kwargs)


def flash_attn_qkvpacked_func(qkv, *args, **kwargs):
    return flash_attn_func(*qkv.unbind(2), *args, **kwargs)


def flash_attn_varlen_func(q, k, v, cu_seqlens_q, cu_seqlens_k, max_seqlen_q, max_seqlen_k, *args, **kwargs):
    parts = [
        part.split(ends.diff().tolist()) for part, ends in ((q, cu_seqlens_q), (k, cu_seqlens_k), (v, cu_seqlens_k))
    ]
    return torch.cat(_batch(zip(*parts, strict=True), *args, **kwargs))


def flash_attn_varlen_kvpacked_func(q, kv, *args, **kwargs):
    return flash_attn_varlen_func(q, *kv.unbind(1), *args, **kwargs)


def flash_attn_varlen_qkvpacked_func(qkv, cu_seqlens, max_seqlen, *args, **kwargs):
    return flash_attn_varlen_func(*qkv.unbind(1), cu_seqlens, cu_seqlens, max_seqlen, max_seqlen, *args, **kwargs)


flash_attn_unpadded_func = flash_attn_varlen_func
flash_attn_unpadded_kvpacked_func = flash_attn_varlen_kvpacked_func
flash_attn_unpadded_qkvpacked_func = flash_attn_varlen_qkvpacked_func


@torch.no_grad()
def flash_attn_with_kvcache(
    q,
    k_cache,
    v_cache,
    k=None,
    v=None,
    rotary_cos=None,
    rotary_sin=None,
    cache_seqlens=None,
    cache_batch_idx=None,
    cache_leftpad=None,
    block_table=None,
    softmax_scale=None,
    causal=False,
    window_size=(-1, -1),
    softcap=0.0,
    rotary_interleaved=True,
    alibi_slopes=None,
    num_splits=0,
    return_softmax_lse=False,
):
    lengths = torch.as_tensor(k_cache.shape[1] if cache_seqlens is None else cache_seqlens).expand(len(q))
    if rotary_cos is not None:
        angles = rotary_cos, rotary_sin, rotary_interleaved, False, lengths
        k = apply_rotary_emb(k, *angles)
        steps = [q] if causal or window_size != (-1, -1) else q.split(1, 1)
        q = torch.cat([apply_rotary_emb(step, *angles) for step in steps], 1)
    results = []
    for index, length in enumerate(lengths.tolist()):
        row = index if cache_batch_idx is None else cache_batch_idx[index]
        for step in range(0 if k is None else k.shape[1]):
            k_cache[row, length], v_cache[row, length] = k[index, step], v[index, step]
            length += 1
        used = slice(0 if cache_leftpad is None else cache_leftpad[index], length)
        options = softmax_scale, causal, window_size, softcap, _slopes(alibi_slopes, index)
        results.append(_sequence(q[index], k_cache[row, used], v_cache[row, used], *options))
    output, totals = map(torch.stack, zip(*results, strict=True))
    return (output, totals) if return_softmax_lse else output
