"""Play the arena with the current actor, and turn the play into PPO's training data."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import torch

from agents.driver.driver import Driver
from agents.driver.features import SIZE
from agents.sight.belief import Belief
from agents.sight.simulated import SimulatedCameras
from tournament.selfplay.arena import EPISODE_STEPS, Arena
from tournament.selfplay.networks import Network, sample
from tournament.selfplay.opponents import Opponents
from tournament.selfplay.settings import Settings

STEPS = 48  # in one rollout
_GAE_LAMBDA = 0.92
_DOUBT_COLUMNS = slice(SIZE - 4, SIZE)


class Rollout(NamedTuple):
    """One row a team-step. The two karts share their reward, so the critic judges the team once."""

    inputs: torch.Tensor  # (rows, 2, SIZE)
    outputs: torch.Tensor
    log_chances: torch.Tensor
    true_state: torch.Tensor  # (rows, SIZE), for the critic
    advantages: torch.Tensor
    returns: torch.Tensor


class Player:
    def __init__(self, settings: Settings, rng: np.random.Generator, arena: Arena, opponents: Opponents) -> None:
        self._settings, self._rng, self._arena, self._opponents = settings, rng, arena, opponents
        self._driver, self._true_driver = Driver(settings.matches, 2), Driver(settings.matches, 2)
        self._cameras, self._belief = SimulatedCameras((settings.matches, 2), rng), Belief(settings.matches)
        self._totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(4))
        self._observe()

    def _observe(self) -> None:
        own, others, puck = self._arena.team(0), self._arena.team(1), self._arena.puck()
        if self._settings.sight == "truth":
            self._inputs = true_inputs = self._driver.observe(own, others, puck)
        else:
            believed = self._belief.update(own, self._cameras.look(own, others, puck.position))
            self._inputs = self._driver.observe(own, others, believed)
            true_inputs = self._true_driver.observe(own, others, puck)
            true_inputs[..., _DOUBT_COLUMNS] = self._inputs[..., _DOUBT_COLUMNS]
        self._true_state = true_inputs[np.arange(len(true_inputs)), self._driver.is_chaser.argmax(1)]

    def _step(self, outputs: np.ndarray, shaping: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        arena = self._arena
        moves = self._driver.commit(outputs)
        if self._settings.sight == "camera":
            self._true_driver.commit(outputs)
        before = arena.progress()
        goals = arena.step(np.concatenate([moves, self._opponents.moves(arena, arena.puck())], 1))
        rewards = np.where(goals < 0, -self._settings.conceding, goals) + shaping * (arena.progress() - before)
        done = (goals != 0) | (arena.steps >= EPISODE_STEPS)
        for lane in self._opponents.lanes:
            scored = goals[lane.matches]
            self._totals[lane.kind] += (lane.size, done[lane.matches].sum(), (scored > 0).sum(), (scored < 0).sum())
        self._opponents.finish(done, goals)
        ended = np.flatnonzero(done)
        arena.reset(ended)
        for memory in (self._driver, self._true_driver, self._cameras):
            memory.reset(ended)
        start = arena.pucks["position"][ended]
        self._belief.reset(ended, np.where(abs(start) < 4, 0, start))
        self._observe()
        return rewards, goals != 0, done

    @torch.no_grad()
    def play(self, actor: Network, critic: Network, shaping: float) -> Rollout:
        device, discount = actor.visible.device, self._settings.discount
        rows, outcomes = [], []
        for _ in range(STEPS):
            inputs, state = torch.from_numpy(self._inputs).to(device), torch.from_numpy(self._true_state).to(device)
            outputs, log_chances = sample(actor(inputs))
            rows.append((inputs, outputs, log_chances, state, critic(state)[:, 0]))
            outcomes.append(self._step(outputs.cpu().numpy(), shaping))
        inputs, outputs, log_chances, states, values = (torch.stack(column) for column in zip(*rows))
        rewards, scored, done = torch.tensor(np.array(outcomes, np.float32), device=device).unbind(1)
        following = critic(torch.from_numpy(self._true_state).to(device))[:, 0]
        advantages, running = torch.zeros_like(values), torch.zeros_like(following)
        for step in reversed(range(STEPS)):
            # The time limit is not the end of the game, so the last state's own value stands in for the next.
            following = torch.where(done[step] > 0, values[step] * (1 - scored[step]), following)
            surprise = rewards[step] + discount * following - values[step]
            advantages[step] = running = surprise + discount * _GAE_LAMBDA * (1 - done[step]) * running
            following = values[step]
        return Rollout(
            *(
                column.flatten(0, 1)
                for column in (inputs, outputs, log_chances, states, advantages, advantages + values)
            )
        )

    def take_results(self) -> dict[str, float]:
        """Figures of the play since the last call."""
        _, episodes, scored, conceded = sum(self._totals.values(), np.zeros(4))
        results = {"goal_difference": (scored - conceded) / max(episodes, 1)}
        for kind, (steps, _, scored, conceded) in self._totals.items():
            results |= {
                f"{kind}/scored_per_1200": 1200 * scored / steps,
                f"{kind}/conceded_per_1200": 1200 * conceded / steps,
            }
        self._totals.clear()
        return results
