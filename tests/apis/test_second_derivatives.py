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
F.scaled_dot_product_attention(x, x, x); F.cross_entropy(x, ints(2, 4, 4, high=4)); F.mse_loss(x, x.detach() * 2)
F.binary_cross_entropy_with_logits(x, x.detach().sigmoid()); F.embedding(ints(3, high=4), x[0, 0])
seeded(nn.LSTM(4, 2))(x[0])[0]; seeded(nn.GRU(4, 2))(x[0])[0]; seeded(nn.MultiheadAttention(4, 2))(x[0], x[1], x[1])[0]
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
