"""Play an arena with the current actor, and turn the play into PPO's training data."""

from __future__ import annotations

from functools import partial

import numpy as np
import torch
from torch import nn

from agents.driver.driver import Driver
from agents.driver.memory import Memory
from agents.world import CONTROLS, Scene, map_arrays
from data.support.arrays import as_numpy, as_tensor, like
from tournament.environment.arena import Arena, Outcome
from tournament.environment.rewards import Reward
from tournament.match.rules import Rules
from tournament.selfplay.acting import for_driver, inputs_of
from tournament.selfplay.advantages import advantages_of, level
from tournament.selfplay.choices import Distribution
from tournament.selfplay.coach import Coach
from tournament.selfplay.eyes import Eyes
from tournament.selfplay.opponents import Opponents
from tournament.selfplay.ppo import Rollout

STEPS = 48  # in one rollout
OPPONENT_KINDS = 10  # that a critic can be told apart: scripted, past selves, rivals and seven teams
_MATCHES_FOR_A_GPU = 2048  # with fewer, NumPy works out the inputs sooner


class Player:
    """With `eyes`, the actor gets the believed puck. The critic always gets the true one."""

    def __init__(
        self, driver: Driver, arena: Arena, opponents: Opponents, eyes: Eyes | None, coach: Coach, device: torch.device
    ) -> None:
        self._coach = coach
        self._driver, self._arena, self._opponents, self._eyes, self._device = driver, arena, opponents, eyes, device
        self._uses_tensors = device.type == "cuda" and arena.matches >= _MATCHES_FOR_A_GPU
        self._kinds = {"scripted": opponents.scripted, "self": opponents.selves, "rivals": opponents.rivals}
        self._kinds |= arena.hosted
        self._hints = torch.zeros(arena.matches, hint_size(driver), device=device)
        for column, matches in zip(self._hints.T, self._kinds.values()):
            column[matches] = 1
        self._outcomes: list[Outcome] = []
        self._look(None)

    def _look(self, memory: Memory | None) -> None:
        scene = self._arena.scene()
        believed = self._eyes.believed_puck(scene) if self._eyes else None
        if self._uses_tensors:
            to_device = partial(map_arrays, partial(as_tensor, device=self._device))
            scene, believed = to_device(scene), believed and to_device(believed)
        self._scene: Scene = scene
        self._observation = truth = self._driver.observe(scene._replace(puck=believed or scene.puck), memory)
        if believed:  # the critic is told how unsure the team is, too
            puck = believed._replace(position=scene.puck.position, velocity=scene.puck.velocity)
            truth = self._driver.observe(scene._replace(puck=puck), memory)
        of_chaser = (truth.inputs * self._observation.memory.is_chaser[..., None]).sum(1)
        self._critic_inputs = torch.cat([as_tensor(of_chaser, self._device), self._hints], 1)

    def _step(self, own_controls: np.ndarray) -> Outcome:
        controls = np.zeros((self._arena.matches, 4, len(CONTROLS)), np.float32)
        if theirs := self._opponents.controls(self._scene):
            controls[: self._arena.driven, 2:] = np.concatenate([*map(as_numpy, theirs)])
        controls[:, :2] = as_numpy(own_controls)
        outcome = self._arena.step(controls)
        self._opponents.note_results(outcome.goals, (outcome.goals != 0) | outcome.truncated)
        return outcome

    @torch.no_grad()
    def play(self, actor: nn.Module, critic: nn.Module, reward: Reward, discount: float, levelled: bool) -> Rollout:
        rows, values, rewards, self._outcomes = [], [], [], []
        for _ in range(STEPS):
            observation, before = self._observation, self._scene
            inputs, armed = inputs_of(observation, self._device)
            distribution = Distribution(self._driver, actor(inputs), armed)
            choice, coached = self._coach.correct(observation, distribution.sample())
            rows.append((inputs, armed, coached, *choice, distribution.log_prob(choice), self._critic_inputs))
            values.append(critic(self._critic_inputs)[:, 0])
            controls, memory = self._driver.decide(observation, for_driver(choice, observation))
            self._outcomes.append(self._step(controls))
            self._look(memory)
            goals = like(self._outcomes[-1].goals, before.sign)
            rewards.append(as_tensor(reward(before, self._scene, goals), self._device))
        value = torch.stack([*values, critic(self._critic_inputs)[:, 0]])
        goals, truncated, paused = (as_tensor(np.array(column), self._device) for column in zip(*self._outcomes))
        advantages = advantages_of(torch.stack(rewards), value, goals != 0, truncated, discount)
        returns = advantages + value[:-1]
        if levelled:
            advantages = level(advantages, self._kinds.values())
        columns = [*map(torch.stack, zip(*rows)), advantages, returns]
        return Rollout(*(column[~paused] if paused.any() else column.flatten(0, 1) for column in columns))

    def results(self) -> dict[str, float]:
        """Figures of the last rollout."""
        goals, truncated, _ = map(np.array, zip(*self._outcomes))
        results = {"goal_difference": float(goals.sum() / max(((goals != 0) | truncated).sum(), 1))}
        for kind, matches in self._kinds.items():
            if goals[:, matches].size:
                for name, sign in (("scored", 1), ("conceded", -1)):
                    results[f"{kind}/{name}_per_1200"] = Rules().steps * float((goals[:, matches] == sign).mean())
        return results


def hint_size(driver: Driver) -> int:
    """A full driver's critic is told whom it plays, which takes much of the luck out of its estimates."""
    return OPPONENT_KINDS * driver.fires
