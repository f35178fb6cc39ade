"""One PPO epoch. Fresh samples cost less than a second pass over old ones, so each is used once."""

from __future__ import annotations

import torch

from tournament.selfplay.networks import Network
from tournament.selfplay.rollouts import Rollout
from vision.learning.optimiser import Optimiser

_CLIP = 0.2


def update(
    actor: Network,
    critic: Network,
    optimiser: Optimiser,
    rollout: Rollout,
    batch: int,
    rate: float,
    entropy_bonus: float,
) -> dict[str, float]:
    advantages = rollout.advantages
    rollout = rollout._replace(advantages=(advantages - advantages.mean()) / (advantages.std() + 1e-8))
    figures = []
    for rows in torch.randperm(len(advantages), device=advantages.device).split(batch // 2):
        part = Rollout(*(column.index_select(0, rows) for column in rollout))
        log_chances = actor(part.inputs).movedim(-1, 0).contiguous().log_softmax(0)
        change = log_chances.gather(0, part.outputs[None])[0] - part.log_chances
        ratio, gain = change.exp(), part.advantages[:, None]
        policy_loss = -torch.min(ratio * gain, ratio.clamp(1 - _CLIP, 1 + _CLIP) * gain).mean()
        entropy = -(log_chances.exp() * log_chances).sum(0).mean()
        value_loss = (critic(part.true_state)[:, 0] - part.returns).square().mean()
        optimiser.step(policy_loss - entropy_bonus * entropy + 2 * value_loss, rate, largest_gradient=1.0)
        with torch.no_grad():
            figures.append(
                torch.stack([(ratio - 1 - change).mean(), ((ratio - 1).abs() > _CLIP).float().mean(), entropy])
            )
    kl, clipped, mean_entropy = torch.stack(figures).mean(0).tolist()
    explained = float(1 - advantages.var() / rollout.returns.var())
    return {
        "ppo/kl": kl,
        "ppo/clip_fraction": clipped,
        "ppo/entropy": mean_entropy,
        "ppo/explained_variance": explained,
    }
