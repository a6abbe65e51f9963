"""A training step crosses between host and card only where the program says so."""

import pytest
from support.cards import every_make, on_card, simulated_only

STEP = """
import simulator
def step():
    optimizer.zero_grad()
    with torch.autocast("cuda", enabled=mixed):
        loss = forward()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
step()
before = simulator.copies()
step()
[after - earlier for after, earlier in zip(simulator.copies(), before)]
"""
MODELS = {
    "resnet": """
import torchvision
model = torchvision.models.resnet18(num_classes=4).to(last)
optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9, weight_decay=1e-4)
x, y = torch.randn(2, 3, 32, 32, device=last), torch.tensor([0, 3], device=last)
forward = lambda: F.cross_entropy(model(x), y, label_smoothing=0.1)
""",
    "transformer with masks": """
layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True, activation="gelu")
model = nn.ModuleList([nn.Embedding(9, 8, padding_idx=0), nn.TransformerEncoder(layer, 2), nn.Linear(8, 9)]).to(last)
optimizer = torch.optim.AdamW(model.parameters())
words = torch.tensor([[1, 2, 3, 0], [4, 5, 6, 7]], device=last)
def forward():
    future = torch.ones(4, 4, dtype=torch.bool, device=last).triu(1)
    x = model[1](model[0](words), future, words == 0)
    heads = x.view(2, 4, 2, 4).transpose(1, 2)
    x = x + F.scaled_dot_product_attention(heads, heads, heads, ~future).transpose(1, 2).flatten(2)
    scores = (x @ x.transpose(1, 2)).masked_fill(future, float("-inf")).softmax(-1)
    x = (scores @ x)[torch.arange(2, device=last)]
    return F.cross_entropy(model[2](x).transpose(1, 2), words, ignore_index=0)
""",
    "writes, numbers and statistics": """
model = nn.Linear(4, 4).to(last)
optimizer = torch.optim.RMSprop(model.parameters())
x, rows = torch.randn(4, 4, device=last), torch.tensor([0, 1], device=last)
def forward():
    y = model(x).float()
    y[0], y[rows], y[x > 0] = 0, 1.0, 2.0
    return (torch.where(x > 0, y, 0.0) + y.var(0) + y.std() + y[:, rows].sum()).sum() / y.numel()
""",
    "lstm": """
model = nn.LSTM(3, 4, 2, dropout=0.1).to(last)
optimizer = torch.optim.Adam(model.parameters())
x = torch.randn(5, 2, 3, device=last)
forward = lambda: F.mse_loss(model(x)[0], torch.zeros(5, 2, 4, device=last))
""",
}


@simulated_only
@every_make
def test_a_batch_of_transformed_images_is_uploaded_once(kind):
    code = """
        import simulator
        from PIL import Image
        from torchvision import transforms as T
        steps = [T.RandomResizedCrop(8), T.RandomHorizontalFlip(), T.ToTensor(), T.Normalize([0.5] * 3, [0.2] * 3)]
        before = simulator.copies()
        images = [T.Compose(steps)(Image.new("RGB", (12, 12))) for _ in range(4)]
        batch = next(iter(torch.utils.data.DataLoader(images, 4, shuffle=True))).to(last)
        T.RandomHorizontalFlip(1.0)(T.RandomCrop(4)(batch))
        [after - earlier for after, earlier in zip(simulator.copies(), before)]
    """
    assert on_card(kind, code) == [1, 0]


@simulated_only
@every_make
@pytest.mark.parametrize("mixed", [False, True])
@pytest.mark.parametrize("name", MODELS)
def test_a_step_makes_no_copy(kind, name, mixed):
    assert on_card(kind, f"mixed = {mixed}\n{MODELS[name]}{STEP}") == [0, 0]
