from support.cases import case, table

LOOP = """
model = seeded(nn.Linear(2, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
scaler = {scaler}
log = []
for step in range(7):
    optimizer.zero_grad()
    loss = model(floats(3, 2, grad=False)).square().mean() * (float("inf") if step == 3 and scaler.is_enabled() else 1)
    scaled = scaler.scale(loss)
    scaled.backward()
    if step % 2:
        scaler.unscale_(optimizer)
    scaler.step(optimizer)
    scaler.update({new_scale})
    log.append([scaled.detach(), scaler.get_scale(), scaler.state_dict(), model.weight.detach().clone()])
other = torch.amp.GradScaler("cpu", enabled=scaler.is_enabled())
other.load_state_dict(scaler.state_dict())
log, other.state_dict()
"""
ON_CPU = "torch.amp.GradScaler('cpu', 256.0, 4.0, 0.25, 2)"
PRODUCT = """
layer, x = seeded(nn.Linear(4, 3)), floats(2, 4)
with {}:
    y = layer(x)
    result = [y, F.relu(y), x @ x.T, x * 2, F.mse_loss(y, x[:, :3]).dtype]
result.append(layer(x))
"""
CUSTOM = """
class Op(torch.autograd.Function):
    @staticmethod
    @{}
    def forward(ctx, x):
        return x @ x
    @staticmethod
    @{}
    def backward(ctx, grad):
        return grad * 2
with torch.autocast("cpu"):
    result = Op.apply(floats(2, 2))
"""
ON_ANY = CUSTOM.format(
    "torch.amp.custom_fwd(device_type='cpu', cast_inputs=torch.float32)", "torch.amp.custom_bwd(device_type='cpu')"
)
ON_CUDA = CUSTOM.format("torch.cuda.amp.custom_fwd", "torch.cuda.amp.custom_bwd")


def scaled(api, scaler=ON_CPU, new_scale=""):
    return case(api, LOOP.format(scaler=scaler, new_scale=new_scale), grad=False)


test_api = table(
    scaled("torch.amp.GradScaler"),
    scaled("torch.amp.GradScaler", "torch.amp.GradScaler('cuda', 8.0, 2.0)"),
    scaled("torch.cuda.amp.GradScaler", "torch.cuda.amp.GradScaler(8.0, growth_interval=2, enabled=True)"),
    scaled("torch.cpu.amp.GradScaler", "torch.cpu.amp.GradScaler(8.0, growth_interval=2)"),
    scaled("torch.amp.GradScaler.update", new_scale="32.0"),
    *(scaled(f"torch.amp.GradScaler.{name}") for name in ("scale", "unscale_", "step", "load_state_dict")),
    *(case(f"torch.amp.GradScaler.{name}", f"{ON_CPU}.{name}()") for name in ("get_scale", "is_enabled", "state_dict")),
    case("torch.amp.GradScaler.scale", f"{ON_CPU}.scale([floats(2), (floats(),)])"),
    case("torch.autocast", PRODUCT.format("torch.autocast('cpu', torch.bfloat16)"), grad=False, isolated=True),
    case("torch.autocast", PRODUCT.format("torch.autocast('cpu', enabled=False)"), skip_forms=["defaults omitted"]),
    case(
        "torch.autocast",
        """
        net = nn.Sequential(nn.Conv1d(2, 4, 1), nn.BatchNorm1d(4), nn.Linear(4, 4), nn.LayerNorm(4), nn.GELU())
        with torch.autocast("cpu"):
            y, q = net(floats(2, 2, 4)), floats(1, 2, 4)
            outputs = y, nn.MultiheadAttention(4, 2)(y, y, y)[0], F.scaled_dot_product_attention(q, q, q)
        sum(output.sum() for output in outputs).backward()
        [output.dtype for output in outputs], [p.grad.dtype for p in net.parameters()]
        """,
        forms=False,
        isolated=True,
    ),
    case(
        "torch.autocast",
        """
        with torch.autocast("cpu"):
            y, classes = nn.Linear(2, 3)(floats(2, 2)), torch.tensor([0, 1])
            losses = F.cross_entropy(y, classes), F.huber_loss(y, y), F.binary_cross_entropy_with_logits(y, y)
            states = nn.LSTM(3, 2)(y)[0], nn.GRU(3, 2)(y)[0], nn.LSTMCell(3, 2)(y)[0]
        [loss.dtype for loss in losses], [state.shape for state in states]
        """,
        forms=False,
        isolated=True,
    ),
    case("torch.cpu.amp.autocast", PRODUCT.format("torch.cpu.amp.autocast(False)"), skip_forms=["defaults omitted"]),
    case("torch.cuda.amp.autocast", PRODUCT.format("torch.cuda.amp.autocast(True)")),
    case("torch.amp.custom_fwd", ON_ANY),
    case("torch.amp.custom_bwd", ON_ANY),
    case("torch.cuda.amp.custom_fwd", ON_CUDA, grad=False),
    case("torch.cuda.amp.custom_bwd", ON_CUDA, grad=False),
    case(
        "torch.is_autocast_enabled",
        "with torch.autocast('cpu'):\n    result = torch.is_autocast_enabled('cpu'), torch.is_autocast_enabled()",
    ),
    case("torch.is_autocast_cpu_enabled", "torch.is_autocast_cpu_enabled()"),
    case("torch.amp.is_autocast_available", "torch.amp.is_autocast_available('cpu')"),
    case("torch.get_autocast_dtype", "torch.get_autocast_dtype('cpu')"),
    case("torch.get_autocast_gpu_dtype", "torch.get_autocast_gpu_dtype()", isolated=True),
)
