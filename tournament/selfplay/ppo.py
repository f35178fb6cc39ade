"""Proximal policy optimisation: one update from one rollout."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from agents.driver.driver import Choice, Driver
from tournament.selfplay.choices import Distribution
from vision.learning.optimiser import Optimiser

_CLIP = 0.2
_VALUE_WEIGHT, _IMITATION_WEIGHT = 2.0, 0.3


class Rollout(NamedTuple):
    """One row a team's step. The two karts share their reward, so the critic judges the team once."""

    inputs: Tensor  # (rows, karts, inputs)
    armed: Tensor
    coached: Tensor  # the move was the coach's, so it is imitated whatever came of it
    moves: Tensor
    fires: Tensor
    log_probs: Tensor
    critic_inputs: Tensor  # (rows, inputs)
    advantages: Tensor
    returns: Tensor


class Step(NamedTuple):
    """How large an update to make."""

    batch: int  # kart-steps
    epochs: int
    rate: float
    entropy_bonus: float
    trains_actor: bool = True


def update(
    driver: Driver, actor: nn.Module, critic: nn.Module, optimiser: Optimiser, rollout: Rollout, step: Step
) -> dict[str, float]:
    advantages, figures = rollout.advantages, []
    rollout = rollout._replace(advantages=(advantages - advantages.mean()) / (advantages.std() + 1e-8))
    batches = max(1, round(rollout.moves.numel() / step.batch))
    for _ in range(step.epochs):
        for rows in torch.randperm(len(advantages), device=advantages.device).chunk(batches):
            batch = Rollout(*(column.index_select(0, rows) for column in rollout))
            with torch.set_grad_enabled(step.trains_actor):
                distribution = Distribution(driver, actor(batch.inputs), batch.armed)
            log_probs = distribution.log_prob(Choice(batch.moves, batch.fires))
            log_ratio = (log_probs - batch.log_probs) * ~batch.coached
            ratio, advantage, entropy = log_ratio.exp(), batch.advantages[:, None], distribution.entropy().mean()
            policy_loss = -torch.min(ratio * advantage, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage).mean()
            value_loss = (critic(batch.critic_inputs)[:, 0] - batch.returns).square().mean()
            imitation_loss = -(log_probs * batch.coached).mean()
            loss = (
                policy_loss
                + _IMITATION_WEIGHT * imitation_loss
                - step.entropy_bonus * entropy
                + _VALUE_WEIGHT * value_loss
            )
            optimiser.step(loss, step.rate, largest_gradient=1.0)
            with torch.no_grad():
                clipped = ((ratio - 1).abs() > _CLIP).float().mean()
                figures.append(torch.stack([(ratio - 1 - log_ratio).mean(), clipped, entropy]))
    means = dict(zip(("ppo/kl", "ppo/clip_fraction", "ppo/entropy"), torch.stack(figures).mean(0).tolist()))
    return means | {"ppo/explained_variance": float(1 - advantages.var() / rollout.returns.var())}
