"""Rewards, for the surrogate and the real engine alike. Each takes the scenes round a step, and its goals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from agents.world import GOAL, Scene, unit
from data.support.arrays import Array, library_of

Reward = Callable[[Scene, Scene, Array], Array]  # before, after, and +1, 0 or -1 for each match
_PUCK_METRES, _KART_METRES = 160.0, 250.0  # of progress that are worth one goal
_BEHIND = 2.0  # m


def progress(scene: Scene) -> Array:
    """Higher with the puck near the goal, and a kart near its back."""
    puck = scene.puck.position
    behind = puck - _BEHIND * unit(GOAL - puck)
    nearest = library_of(puck).amin(abs(scene.own.position - behind[:, None]), -1)
    return -abs(GOAL - puck) / _PUCK_METRES - nearest / _KART_METRES


@dataclass(frozen=True)
class GoalReward:
    conceding: float = 1.0  # the cost of a goal against, where a goal for is worth 1
    shaping: float = 0.0  # the weight of a change in `progress`

    def __call__(self, before: Scene, after: Scene, goals: Array) -> Array:
        reward = goals * (1 + (self.conceding - 1) * (goals < 0))
        if not self.shaping:
            return reward
        return reward + self.shaping * (progress(after) - progress(before)) * ~after.restarted


GOALS_ALONE = GoalReward()
