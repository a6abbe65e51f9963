"""A gradient penalty through each ordinary layer: the gradients of the samples are second derivatives."""

from support.cases import case, table

LAYERS = """
nn.GELU(); nn.GELU('tanh'); nn.Softmax(1); nn.LogSoftmax(1); nn.SiLU(); nn.SELU(); nn.Mish(); nn.ReLU6(); nn.PReLU(4)
nn.ReLU(True); nn.LeakyReLU(0.2, True); nn.ELU(); nn.Softplus(); nn.Hardswish(); nn.Hardtanh(); nn.LogSigmoid()
nn.Sigmoid(); nn.LayerNorm(4); nn.GroupNorm(2, 4); nn.BatchNorm2d(4); nn.BatchNorm2d(4).eval(); nn.RMSNorm(4)
nn.InstanceNorm2d(4, affine=True); nn.MaxPool2d(2); nn.AvgPool2d(2); nn.AdaptiveAvgPool2d(1); nn.AdaptiveMaxPool2d(2)
nn.Flatten(); nn.Upsample(scale_factor=2); nn.Upsample(scale_factor=2, mode='bilinear'); nn.PixelShuffle(2)
nn.Conv2d(4, 2, 3, padding=1); nn.Conv2d(4, 4, 3, groups=4); nn.ConvTranspose2d(4, 2, 4, 2, 1); nn.Linear(4, 2)
nn.ReflectionPad2d(1); nn.Unfold(2); nn.Dropout(0.5).eval(); nn.Dropout(1.0); nn.utils.weight_norm(nn.Linear(4, 2))
"""
EXPRESSIONS = """
x.norm(2, dim=1); torch.norm(x); F.normalize(x); x.flatten(1); torch.flatten(x, 1); x.softmax(1); x.std(1); x.erf()
torch.einsum('abcd,abde->abce', x, x); x.max(1)[0]; x.amax(1); x.logsumexp(1); x.cumsum(1); x[:, ::2]; x[:, 1:]
F.scaled_dot_product_attention(x[0], x[1], x[1]); F.cross_entropy(x, ints(2, 4, 4, high=4))
F.mse_loss(x, x.detach() * 2); F.binary_cross_entropy_with_logits(x, x.detach().sigmoid())
F.embedding(ints(3, high=4), x[0, 0]); seeded(nn.LSTM(4, 2))(x[0])[0]; seeded(nn.GRU(4, 2))(x[0])[0]
seeded(nn.MultiheadAttention(4, 2))(x[0], x[1], x[1])[0]; x[:, [0, 2, 2]]; x[x > 0]; x.flip(1); x.repeat(1, 2, 1, 1)
x.repeat_interleave(2, 1); x.gather(1, ints(2, 2, 4, 4, high=4)); x.index_select(1, ints(3, high=4))
x.masked_fill(x > 0, 1.0); torch.where(x > 0, x, x * 2); x.clamp(-1, 1); x.var(1); torch.stack([x, x]).unbind(1)[0]
torch.cat(x.chunk(2, 1), 0); x.prod(1); x.sort(1)[0]; x.diagonal(0, 2, 3); x.square()
torch.addmm(x[0, 0], x[0, 1], x[0, 2]); torch.bmm(x[0], x[1]); torch.baddbmm(x[0], x[0], x[1])
torch.outer(x[0, 0, 0], x[1, 0, 0]); F.pad(x, (1, 1, 1, 1)); F.pad(x, (1, 1, 1, 1), 'replicate')
F.pad(x, (1, 1, 1, 1), 'circular'); F.glu(x, 1); x.abs().sqrt()
F.binary_cross_entropy(x.sigmoid(), x.detach().cos() ** 2); F.l1_loss(x, x.detach() * 2)
F.smooth_l1_loss(x, x.detach() * 2); F.nll_loss(x.log_softmax(1), ints(2, 4, 4, high=4))
F.kl_div(x.log_softmax(1), x.detach().cos().softmax(1)); x.mean([2, 3]); F.cosine_similarity(x[0], x[1])
torch.maximum(x[0], x[1]); x[:, :1].expand(-1, 3, -1, -1); x.permute(0, 2, 3, 1).contiguous(); F.avg_pool1d(x[0], 2)
F.conv1d(x[0], x[1] / 4); F.cross_entropy(x[0, 0], ints(4, high=4)); x.view(2, -1); x.double().float(); x.tanh().acos()
torch.atan2(x[0], x[1]); x[0, 0].trace(); 2**x; x.abs() ** x; x ** array(2.0)
"""


def penalty(expression):
    code = f"""
        x = floats(2, 4, 4, 4)
        y = {expression}
        (g,) = torch.autograd.grad((y * y.sin()).sum(), x, create_graph=True)
        g * g / 8
    """
    return case("torch.autograd.grad", code, forms=False)


def listed(text):
    return [item.strip() for item in text.strip().replace("\n", ";").split(";")]


test_api = table(*(penalty(f"seeded({layer})(x * 1)") for layer in listed(LAYERS)), *map(penalty, listed(EXPRESSIONS)))
