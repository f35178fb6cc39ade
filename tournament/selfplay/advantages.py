"""Generalised advantage estimation."""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import Tensor

GAE_LAMBDA = 0.92


def advantages_of(rewards: Tensor, values: Tensor, terminated: Tensor, truncated: Tensor, discount: float) -> Tensor:
    """Each argument has a row for each step, and `values` has one more, for the state after the last."""
    advantages, running = torch.zeros_like(rewards), torch.zeros_like(rewards[0])
    # A time limit is not the end of the game, so the last state's own value stands in for the next one's.
    next_values = torch.where(truncated, values[:-1], values[1:]) * ~terminated
    td_errors = rewards + discount * next_values - values[:-1]
    carried = discount * GAE_LAMBDA * ~(terminated | truncated)
    for step in reversed(range(len(rewards))):
        advantages[step] = running = td_errors[step] + carried[step] * running
    return advantages


def level(advantages: Tensor, groups: Iterable[slice]) -> Tensor:
    """Give each group of matches the same spread, and keep the whole's.

    Against a weak team only seconds are at stake, and the luck of close matches would drown that out.
    """
    levelled, spread = advantages.clone(), advantages.std()
    for matches in groups:
        if advantages[:, matches].numel():
            levelled[:, matches] *= spread / (advantages[:, matches].std() + 1e-8)
    return levelled
