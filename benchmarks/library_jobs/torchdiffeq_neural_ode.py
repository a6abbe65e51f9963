"""A neural ODE: fixed and adaptive solvers, training through them and by the adjoint, and an event."""

import torch
from torch import nn
from torchdiffeq import odeint, odeint_adjoint, odeint_event


class Field(nn.Module):
    def __init__(self):
        super().__init__()
        self.net = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 2))

    def forward(self, t, y):
        return self.net(y) * torch.cos(t)


torch.manual_seed(0)
field, start, times = Field(), torch.randn(3, 2), torch.linspace(0, 2, 6)
with torch.no_grad():
    methods = ("euler", "rk4", "dopri5", "bosh3", "implicit_adams")
    result = {method: odeint(field, start, times, method=method, rtol=1e-6, atol=1e-7) for method in methods}
optimizer = torch.optim.SGD(field.parameters(), lr=0.1)
for solve in (odeint, odeint_adjoint):
    losses = result[solve.__name__] = []
    for _ in range(3):
        loss = solve(field, start, times, rtol=1e-6, atol=1e-7).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())

height = torch.tensor([10.0], requires_grad=True)
landing, _ = odeint_event(
    lambda t, state: (state[1], torch.full_like(state[1], -9.8)),
    (height, torch.zeros(1)),
    torch.tensor(0.0),
    event_fn=lambda t, state: state[0],
)
result["event"] = [landing, torch.autograd.grad(landing, height)[0]]
