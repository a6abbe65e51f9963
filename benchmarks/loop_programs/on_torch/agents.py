"""Reinforcement learning."""

import torch
import torch.nn.functional as F
from inputs import Loop, floats, integers
from torch import nn
from torch.distributions import Categorical, Normal

from . import mlp


def policy_action() -> Loop:
    torch.manual_seed(0)
    policy, observations = mlp(8, 4, nn.Tanh), floats(0, 20, 8)

    def run() -> dict:
        actions, chances = [], []
        for observation in observations:
            state = torch.from_numpy(observation).float().unsqueeze(0)
            distribution = Categorical(logits=policy(state))
            action = distribution.sample()
            chances.append(distribution.log_prob(action))
            actions.append(action.item())
        return {"entropy": distribution.entropy(), "drawn actions": actions, "drawn chances": torch.cat(chances)}

    return run


def ppo_update() -> Loop:
    actor, critic, log_std = mlp(8, 2, nn.Tanh), mlp(8, 1, nn.Tanh), nn.Parameter(torch.zeros(2))
    parameters = [*actor.parameters(), *critic.parameters(), log_std]
    optimizer = torch.optim.Adam(parameters, lr=3e-4)
    states, actions = torch.tensor(floats(0, 256, 8)), torch.tensor(floats(1, 256, 2))
    old, advantages, returns = (torch.tensor(floats(seed, 256)) for seed in (2, 3, 4))
    batches = torch.tensor(integers(5, 256, 4, 32))

    def run() -> dict:
        for batch in batches:
            distribution = Normal(actor(states[batch]), log_std.exp())
            ratio = (distribution.log_prob(actions[batch]).sum(-1) - old[batch] + 2).exp()
            advantage = advantages[batch]
            advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            gain = torch.min(ratio * advantage, ratio.clamp(0.8, 1.2) * advantage).mean()
            error = ((critic(states[batch]).squeeze(-1) - returns[batch]) ** 2).mean()
            loss = 0.5 * error - gain - 0.01 * distribution.entropy().mean()
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(parameters, 0.5)
            optimizer.step()
        return {"loss": loss}

    return run


def dqn_update() -> Loop:
    online, target = mlp(8, 4), mlp(8, 4)
    optimizer = torch.optim.Adam(online.parameters(), lr=1e-3)
    states, rewards = torch.tensor(floats(0, 1001, 8)), torch.tensor(floats(1, 1000))
    actions, ended = torch.tensor(integers(2, 4, 1000)), torch.tensor(integers(3, 10, 1000) == 0)
    batches = integers(4, 1000, 5, 32)

    def run() -> dict:
        for batch in batches:
            index = torch.as_tensor(batch)
            values = online(states[index]).gather(1, actions[index].unsqueeze(1)).squeeze(1)
            with torch.no_grad():
                best = target(states[index + 1]).max(1)[0]
                wanted = rewards[index] + 0.99 * best * (1 - ended[index].float())
            loss = F.smooth_l1_loss(values, wanted)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        return {"loss": loss}

    return run


def advantages() -> Loop:
    rewards, values = torch.tensor(floats(0, 64, 8)), torch.tensor(floats(1, 65, 8))
    ended = torch.tensor(integers(2, 10, 64, 8) == 0).float()

    def run() -> dict:
        estimates, last = torch.zeros_like(rewards), 0
        for t in reversed(range(rewards.size(0))):
            alive = 1.0 - ended[t]
            delta = rewards[t] + 0.99 * values[t + 1] * alive - values[t]
            estimates[t] = last = delta + 0.99 * 0.95 * alive * last
        return {"estimates": estimates}

    return run


def weight_average() -> Loop:
    online, average = mlp(8, 4), mlp(8, 4)
    nn.init.zeros_(average[0].weight)

    def run() -> dict:
        for _ in range(20):
            with torch.no_grad():
                for kept, new in zip(average.parameters(), online.parameters(), strict=True):
                    kept.mul_(0.99).add_(new, alpha=0.01)
        return {"weight": average[0].weight.sum()}

    return run


def target_update() -> Loop:
    online, target = mlp(8, 4), mlp(8, 4)
    nn.init.zeros_(target[0].weight)

    def run() -> dict:
        for _ in range(20):
            for kept, new in zip(target.parameters(), online.parameters(), strict=True):
                kept.data.copy_(0.01 * new.data + 0.99 * kept.data)
        return {"weight": target[0].weight.sum()}

    return run
