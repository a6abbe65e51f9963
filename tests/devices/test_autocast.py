"""Autocast on a card gives the dtypes of torch's CUDA autocast, which torch shows on tensors without memory."""

import pytest
from support.cards import every_make, on_card
from support.sides import on_torch

CALLS = """
x @ x; torch.matmul(h, x); torch.bmm(stack, stack); torch.addmm(x, x, x); torch.baddbmm(x, stack, stack)
torch.mm(x, h); torch.mv(x, row); torch.addmv(row, x, row); torch.addbmm(x, stack, stack)
torch.addr(x, row, row); torch.einsum("ij,jk", x, x); torch.linalg.multi_dot([x, x, x]); F.linear(x, x, row)
F.conv1d(stack, x.view(4, 4, 1), row); F.conv2d(image, kernel, row); F.prelu(x, row)
F.conv_transpose2d(image, kernel, row); F.scaled_dot_product_attention(image, image, image)
torch.linalg.vecdot(x, x); torch.matmul(x.double(), x.double()); torch.bilinear(h, x, stack, None)
h.exp(); torch.log(h); h.log1p(); h.log2(); h.expm1(); h ** 2; 2 ** h; h.pow(2); 1 / h; h.rsqrt(); h.reciprocal()
h.sum(); h.sum(0); torch.sum(h, dim=0); h.sum(dtype=torch.float16); h.prod(); h.cumsum(0); h.cumprod(0); h.norm()
h.softmax(0); F.softmax(h, 0); F.log_softmax(h, 0); h.log_softmax(0); F.softmin(h, 0); h.logsumexp(0); F.softplus(h)
F.layer_norm(h, (4,)); F.layer_norm(h, (4,), row, row); F.group_norm(image.half(), 2); F.normalize(h)
F.cosine_similarity(h, h); torch.cdist(h, h); torch.dist(h, h); h.acos(); h.tan(); h.sinh(); h.erfinv()
F.mse_loss(h, h); F.l1_loss(h, x); F.cross_entropy(h, classes); F.nll_loss(h, classes); F.smooth_l1_loss(h, h)
F.binary_cross_entropy_with_logits(h, h); F.kl_div(h, h); F.huber_loss(h, h); F.interpolate(image.half(), 2)
torch.addcmul(h, h, x); torch.atan2(h, x); torch.dot(row.half(), row); torch.cat([h, x]); torch.stack([h, x])
h + h; h * x; h * 2; h / 2; h.mean(); h.max(); h.sqrt(); h.abs(); h.tanh(); h.sigmoid(); h.var(); h.clamp(0, 1)
F.relu(h); F.gelu(h); F.silu(h); F.mish(h); F.elu(h); F.leaky_relu(h); F.logsigmoid(h); F.glu(h); F.dropout(h)
F.max_pool2d(image.half(), 2); F.avg_pool2d(image.half(), 2); F.adaptive_avg_pool2d(image.half(), 1)
F.batch_norm(image.half(), row, row, row, row); F.embedding(classes, x); F.pad(h, (1, 1)); h.masked_fill(x > 0, 0)
"""
CALLS = [call for line in CALLS.strip().splitlines() for call in line.split("; ")]
DTYPES = f"""
x, classes = torch.ones(4, 4, device="cuda"), torch.zeros(4, dtype=torch.long, device="cuda")
row, stack, kernel = torch.ones(4, device="cuda"), x.view(1, 4, 4), x.view(4, 4, 1, 1)
h, image = x.half(), torch.ones(1, 4, 4, 4, device="cuda")
def dtype_of(call):
    try:
        return str(call().dtype).split(".")[1]
    except Exception as error:
        return repr(error)[:200]
def dtypes():
    return [dtype_of(call) for call in [{", ".join(f"lambda: {call}" for call in CALLS)}]]
"""


@pytest.fixture(scope="module")
def torchs_dtypes():
    lines = "\n".join(f"    {line}" for line in DTYPES.splitlines())
    code = f"with torch._subclasses.FakeTensorMode():{lines}\n    torch.set_autocast_enabled('cuda', True)\n"
    return on_torch(f"{code}    found = dtypes()\ntorch.set_autocast_enabled('cuda', False)\nfound")


@every_make
def test_dtypes_follow_torchs_lists(kind, torchs_dtypes):
    found = on_card(kind, f"{DTYPES}with torch.autocast('cuda'):\n    found = dtypes()\nfound")
    assert {call: (got, due) for call, got, due in zip(CALLS, found, torchs_dtypes, strict=True) if got != due} == {}


@every_make
def test_each_device_has_its_own_switch(kind):
    code = """
        host, x = torch.ones(2, 2), torch.ones(2, 2, device=last)
        layers = [layer(2, 2).to(last) for layer in (nn.LSTM, nn.GRU, nn.LSTMCell, nn.GRUCell, nn.RNNCell)]
        with torch.autocast("cuda", torch.bfloat16):
            found = [host @ host, x @ x, *(layer(x)[0] for layer in layers)]
            with torch.autocast("cuda", enabled=False), torch.autocast("cpu"):
                found += [host @ host, x @ x]
        [y.dtype == torch.bfloat16 for y in found]
    """
    assert on_card(kind, code) == [False, *[True] * 7, False]


@every_make
def test_the_scaler_skips_a_step_that_overflows(kind):
    code = """
        model, scaler, seen = nn.Linear(2, 1).to(last), torch.amp.GradScaler("cuda", 2.0**17), []
        optimizer = torch.optim.SGD(model.parameters(), 0.5)
        start = model.bias.item()
        for _ in range(3):
            optimizer.zero_grad()
            with torch.autocast("cuda"):
                loss = model(torch.ones(1, 2, device=last)).sum()
            scaler.scale(loss).backward()
            scaler.step(optimizer)
            scaler.update()
            seen += [scaler.get_scale(), round(start - model.bias.item(), 3)]
        seen
    """
    assert on_card(kind, code) == [2**16, 0, 2**15, 0, 2**15, 0.5]


@every_make
@pytest.mark.parametrize(
    "options",
    ["", "is_causal=True", "attn_mask=seen", "attn_mask=bias, scale=0.2", "attn_mask=seen[None, None], scale=0.0"],
)
@pytest.mark.parametrize(("heads", "keys"), [(4, 32), (2, 40)])
def test_attention_in_16_bits_agrees_with_float32(kind, options, heads, keys):
    code = f"""
        q, k, v = (torch.randn(2, n, length, 8) for n, length in [(4, 32), ({heads}, {keys}), ({heads}, {keys})])
        def attended(device, dtype):
            seen = torch.ones(32, {keys}, dtype=torch.bool, device=device).tril(-1)
            bias = torch.linspace(-1, 1, {keys}, device=device).expand(2, 1, 1, -1).to(dtype)
            inputs = [x.half().to(device, dtype) for x in (q, k, v)]
            return F.scaled_dot_product_attention(*inputs, enable_gqa=True, {options}).cpu().float()
        (attended(last, torch.float16) - attended("cpu", torch.float32)).abs().max().item()
    """
    assert on_card(kind, code) < 8 * 2**-10  # a few steps of float16 at the size of the values
