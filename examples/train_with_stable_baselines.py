"""Train one kart on the empty-goal drill with Stable-Baselines3, and save it as a team for the runner or a league."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

from agents.driver.policy import save_policy
from tournament.environment.gym import HockeyGymEnv


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/drill.npz"))
    options = parser.parse_args()
    env: Any = Monitor(HockeyGymEnv(drill="empty_goal", team_size=1, max_steps=40))
    model = PPO(
        "MlpPolicy",
        env,
        1e-3,
        n_steps=1024,
        batch_size=256,
        policy_kwargs={"activation_fn": torch.nn.ReLU},
        seed=0,
        device="cpu",
    )
    before, _ = evaluate_policy(model, env, 50, deterministic=False)
    model.learn(options.steps)
    after, _ = evaluate_policy(model, env, 50, deterministic=False)
    print(f"Goals an episode: {before:.2f} before training, {after:.2f} after.")
    layers: Any = [*model.policy.mlp_extractor.policy_net[::2], model.policy.action_net]
    save_policy(options.output, [(layer.weight.detach(), layer.bias.detach()) for layer in layers], "relu")
    print(f"Play it: python -m tournament.runner state_agent:{options.output} AI")


if __name__ == "__main__":
    main()
