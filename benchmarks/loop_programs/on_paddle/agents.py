"""Reinforcement learning."""

import paddle
import paddle.nn.functional as F
from inputs import Loop, floats, integers
from paddle import nn
from paddle.distribution import Normal

from . import mlp


def policy_action() -> Loop:
    """Without Paddle's `Categorical`, whose `log_prob` reads logits as weights."""
    policy, observations = mlp(8, 4, nn.Tanh), floats(0, 20, 8)

    def run() -> dict:
        actions, chances = [], []
        for observation in observations:
            state = paddle.to_tensor(observation).unsqueeze(0)
            logits = F.log_softmax(policy(state), -1)
            action = paddle.multinomial(logits.exp(), 1)
            chances.append(paddle.take_along_axis(logits, action, 1).squeeze(1))
            actions.append(action.item())
        entropy = -(logits * logits.exp()).sum(-1)
        return {"entropy": entropy, "drawn actions": actions, "drawn chances": paddle.concat(chances)}

    return run


def ppo_update() -> Loop:
    actor, critic = mlp(8, 2, nn.Tanh), mlp(8, 1, nn.Tanh)
    log_std = paddle.create_parameter([2], "float32", default_initializer=nn.initializer.Constant(0))
    parameters = [*actor.parameters(), *critic.parameters(), log_std]
    optimizer = paddle.optimizer.Adam(3e-4, parameters=parameters, grad_clip=nn.ClipGradByGlobalNorm(0.5))
    states, actions = paddle.to_tensor(floats(0, 256, 8)), paddle.to_tensor(floats(1, 256, 2))
    old, advantages, returns = (paddle.to_tensor(floats(seed, 256)) for seed in (2, 3, 4))
    batches = paddle.to_tensor(integers(5, 256, 4, 32))

    def run() -> dict:
        for batch in batches:
            distribution = Normal(actor(states[batch]), log_std.exp())
            ratio = (distribution.log_prob(actions[batch]).sum(-1) - old[batch] + 2).exp()
            advantage = advantages[batch]
            advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            gain = paddle.minimum(ratio * advantage, ratio.clip(0.8, 1.2) * advantage).mean()
            error = ((critic(states[batch]).squeeze(-1) - returns[batch]) ** 2).mean()
            loss = 0.5 * error - gain - 0.01 * distribution.entropy().mean()
            optimizer.clear_grad()
            loss.backward()
            optimizer.step()
        return {"loss": loss}

    return run


def dqn_update() -> Loop:
    online, target = mlp(8, 4), mlp(8, 4)
    optimizer = paddle.optimizer.Adam(1e-3, parameters=online.parameters())
    states, rewards = paddle.to_tensor(floats(0, 1001, 8)), paddle.to_tensor(floats(1, 1000))
    actions, ended = paddle.to_tensor(integers(2, 4, 1000)), paddle.to_tensor(integers(3, 10, 1000) == 0)
    batches = integers(4, 1000, 5, 32)

    def run() -> dict:
        for batch in batches:
            index = paddle.to_tensor(batch)
            values = paddle.take_along_axis(online(states[index]), actions[index].unsqueeze(1), 1).squeeze(1)
            with paddle.no_grad():
                best = target(states[index + 1]).max(1)
                wanted = rewards[index] + 0.99 * best * (1 - ended[index].astype("float32"))
            loss = F.smooth_l1_loss(values, wanted)
            optimizer.clear_grad()
            loss.backward()
            optimizer.step()
        return {"loss": loss}

    return run


def advantages() -> Loop:
    rewards, values = paddle.to_tensor(floats(0, 64, 8)), paddle.to_tensor(floats(1, 65, 8))
    ended = paddle.to_tensor(integers(2, 10, 64, 8) == 0).astype("float32")

    def run() -> dict:
        estimates, last = paddle.zeros_like(rewards), 0
        for t in reversed(range(rewards.shape[0])):
            alive = 1.0 - ended[t]
            delta = rewards[t] + 0.99 * values[t + 1] * alive - values[t]
            estimates[t] = last = delta + 0.99 * 0.95 * alive * last
        return {"estimates": estimates}

    return run


def weight_average() -> Loop:
    online, average = mlp(8, 4), mlp(8, 4)
    average[0].weight.set_value(paddle.zeros([8, 64]))

    def run() -> dict:
        for _ in range(20):
            with paddle.no_grad():
                for kept, new in zip(average.parameters(), online.parameters(), strict=True):
                    kept.scale_(0.99).add_(new * 0.01)
        return {"weight": average[0].weight.sum()}

    return run


def target_update() -> Loop:
    online, target = mlp(8, 4), mlp(8, 4)
    target[0].weight.set_value(paddle.zeros([8, 64]))

    def run() -> dict:
        for _ in range(20):
            with paddle.no_grad():
                for kept, new in zip(target.parameters(), online.parameters(), strict=True):
                    kept.copy_(0.01 * new + 0.99 * kept, False)
        return {"weight": target[0].weight.sum()}

    return run
