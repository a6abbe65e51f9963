import torch


def index_first_axis(input, indices, /):
    return input[indices]


def index_put_first_axis(values, indices, first_axis_dim, /):
    return values.new_zeros(first_axis_dim, *values.shape[1:]).index_copy(0, indices, values)


def unpad_input(hidden_states, attention_mask, unused_mask=None):
    kept = attention_mask.bool() if unused_mask is None else attention_mask.bool() | unused_mask.bool()
    ends = torch.tensor([0, *kept.sum(1).cumsum(0)], dtype=torch.int32)
    indices = torch.arange(kept.numel())[kept.flatten()]
    return hidden_states[kept], indices, ends, int(kept.sum(1).max()), attention_mask.sum(1).int()


def pad_input(hidden_states, indices, batch, seqlen):
    return index_put_first_axis(hidden_states, indices, batch * seqlen).unflatten(0, (batch, seqlen))
