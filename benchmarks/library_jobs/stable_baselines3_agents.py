"""Every algorithm of stable-baselines3 learns for some steps from one seed, is saved and loaded, and acts."""

import functools
import os
import traceback

import numpy as np
import torch
from stable_baselines3 import A2C, DDPG, DQN, PPO, SAC, TD3, HerReplayBuffer
from stable_baselines3.common import callbacks, envs
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.noise import NormalActionNoise
from stable_baselines3.common.sb2_compat.rmsprop_tf_like import RMSpropTFLike
from stable_baselines3.common.vec_env import VecNormalize

ON_POLICY = {"n_steps": 16, "batch_size": 16, "n_epochs": 2}
OFF_POLICY = {"learning_starts": 40, "batch_size": 8, "buffer_size": 200}


def learned(algorithm, environment, policy="MlpPolicy", network=None, **options):
    environment = environment() if callable(environment) else environment
    network = {"net_arch": [8], **(network or {})}
    agent = algorithm(policy, environment, seed=0, device="cpu", policy_kwargs=network, **options).learn(64)
    agent.save("agent")
    loaded = algorithm.load("agent", agent.get_env(), device="cpu").learn(16, reset_num_timesteps=False)
    observation = loaded.get_env().reset()
    actions = [loaded.predict(observation, deterministic=mode)[0] for mode in (True, False)]
    logged = {name: float(value) for name, value in agent.logger.name_to_value.items() if name.startswith("train/")}
    return {name: value.flatten()[:64] for name, value in loaded.policy.state_dict().items()}, actions, logged


def watched():
    agent = PPO("MlpPolicy", "CartPole-v1", seed=0, device="cpu", tensorboard_log="board", **ON_POLICY)
    evaluating = callbacks.EvalCallback(make_vec_env("CartPole-v1", seed=1), None, None, 2, 32, "log", "best")
    agent.learn(64, [evaluating, callbacks.CheckpointCallback(32, "saved")])
    agent.policy.save("policy.pth")
    policy = type(agent.policy).load("policy.pth", device="cpu")
    rewards = evaluate_policy(policy, make_vec_env("CartPole-v1", seed=2), 2)
    return rewards, evaluating.best_mean_reward, sorted(os.listdir("saved"))


def normalised():
    return VecNormalize(make_vec_env("Pendulum-v1", 2, seed=0))


def images():
    environment = envs.FakeImageEnv(screen_height=36, screen_width=36)
    environment.observation_space.seed(0)
    return environment


agent_for = functools.partial(functools.partial, learned)
JOBS = {
    "PPO": agent_for(PPO, "CartPole-v1", **ON_POLICY),
    "continuous": agent_for(PPO, normalised, use_sde=True, target_kl=0.1, **ON_POLICY),
    "images": agent_for(PPO, images, "CnnPolicy", **ON_POLICY),
    "multi_discrete": agent_for(PPO, lambda: envs.IdentityEnvMultiDiscrete(3), **ON_POLICY),
    "multi_binary": agent_for(PPO, lambda: envs.IdentityEnvMultiBinary(3), **ON_POLICY),
    "A2C": agent_for(A2C, "Pendulum-v1", network={"optimizer_class": RMSpropTFLike}),
    "DQN": agent_for(DQN, "CartPole-v1", target_update_interval=8, **OFF_POLICY),
    "SAC": agent_for(SAC, "Pendulum-v1", **OFF_POLICY),
    "TD3": agent_for(TD3, "Pendulum-v1", action_noise=NormalActionNoise(np.zeros(1), np.ones(1)), **OFF_POLICY),
    "DDPG": agent_for(DDPG, "Pendulum-v1", n_steps=3, **OFF_POLICY),
    "HER": agent_for(
        DQN, lambda: envs.BitFlippingEnv(4), "MultiInputPolicy", replay_buffer_class=HerReplayBuffer, **OFF_POLICY
    ),
    "watched": watched,
}


result = {}
for name, job in JOBS.items():
    if name in os.environ.get("ONLY", name).split():
        torch.manual_seed(0)
        try:
            result[name] = job()
        except Exception:  # the other entries still tell something
            result[name] = {"error": traceback.format_exc()}
