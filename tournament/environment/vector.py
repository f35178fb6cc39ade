"""The surrogate as a Gymnasium vector environment: many 2v2 matches in one call."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from agents.driver.driver import Driver
from agents.world import Scene
from tournament.environment import options as checks
from tournament.environment.batched_rivals import rival_of
from tournament.environment.drills.layout import Layout
from tournament.environment.parts import Actions, Observe, Parts, as_action, check_reward, rewards_of
from tournament.environment.pictures import RENDERING, picture_of
from tournament.environment.rewards import GOALS_ALONE, Reward
from tournament.surrogate import starts
from tournament.surrogate.arena import SurrogateArena
from tournament.surrogate.items import CAKELESS_SECONDS

_TEAM_SIZE = 2


class _PlainArena(SurrogateArena):
    """Its episodes start as HockeyEnv's do, with none of the variety that self-play adds, and only when told to."""

    def __init__(self, matches: int, rng: np.random.Generator, karts: list[str], start: checks.StartOption) -> None:
        self._kart_names, self._start = karts, start
        super().__init__(matches, rng, helps=False)

    def _lay_out(self, karts: np.ndarray, pucks: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        signs = np.ones(len(pucks), int)
        starts.kick_off(karts, pucks, np.arange(len(pucks)), signs, False, self._rng, first_share=1.0)
        starts.give_karts(karts, self._kart_names)
        pucks["scatter"], boxes["cakeless_time"] = 1.0, CAKELESS_SECONDS
        for match in range(0 if self._start is None else len(pucks)):
            start = checks.draw_start(self._start, self._rng)
            if isinstance(start, Layout):
                karts["position"][match], karts["heading"][match] = map(np.ravel, start.karts(_TEAM_SIZE))
                pucks["position"][match], pucks["velocity"][match] = start.puck, start.puck_velocity
            elif start is not None:
                pucks["position"][match] = start
        return signs

    def advance(self, controls: np.ndarray, restarting: np.ndarray) -> np.ndarray:
        """Returns the goals. The `restarting` matches are put at a new start instead."""
        goals = np.where(restarting, 0.0, self._move(controls))
        self._restarted = restarting
        self._reset(np.flatnonzero(restarting))
        return goals


class SurrogateVectorEnv(VectorEnv[Any, Any, Any]):
    """Each environment is a match, in which the learner drives both of red's karts, as in `HockeyGymEnv`.

    One whose episode has ended starts its next on the following step, whose action is ignored.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, **RENDERING}

    def __init__(
        self,
        num_envs: int = 1024,
        *,
        observation: str | Driver | Observe = "state",
        action: str | Actions = "discrete",
        reward: Reward = GOALS_ALONE,
        opponent: str | Callable[[Scene], Any] | None = None,
        karts: str | Sequence[str] = "wilber",
        start: checks.StartOption = None,
        drill: str | None = None,
        max_steps: int = 1200,
        render_mode: str | None = None,
    ) -> None:
        checks.check_count("num_envs", num_envs)
        checks.check_count("max_steps", max_steps)
        checks.check_choice("render_mode", render_mode, (None, *self.metadata["render_modes"]))
        check_reward(reward, _TEAM_SIZE)
        self.num_envs, self.render_mode, self._max_steps, self._reward = num_envs, render_mode, max_steps, reward
        self._start, self._parts = checks.start_or_drill(start, drill), Parts(observation, action, _TEAM_SIZE)
        usual = "idle_agent" if isinstance(self._start, str) else "striker_agent"
        self._rival = rival_of(usual if opponent is None else opponent)
        self._karts = checks.kart_names(karts, _TEAM_SIZE) + [self._rival.kart] * _TEAM_SIZE
        self.single_observation_space = batch_space(self._parts.observation_space, _TEAM_SIZE)
        self.single_action_space = batch_space(self._parts.action_space, _TEAM_SIZE)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._arena: _PlainArena | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """A "start" in `options` holds until the next reset."""
        start = checks.start_in(options, self._start)
        super().reset(seed=seed)
        self._arena = _PlainArena(self.num_envs, self.np_random, self._karts, start)
        self._steps, self._goals = np.zeros(self.num_envs, int), np.zeros(self.num_envs)
        self._has_ended, self._scene = np.zeros(self.num_envs, bool), self._arena.scene()
        return self._parts.observe(self._scene), {}

    def _running_arena(self) -> _PlainArena:
        if self._arena is None:
            raise ValueError("No episode is running. Call reset first.")
        return self._arena

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        arena = self._running_arena()
        actions = as_action(self._parts.action_space, actions, (self.num_envs, _TEAM_SIZE), "step")
        before, restarting = self._scene, self._has_ended
        controls = np.concatenate([self._parts.controls(actions), self._rival.controls(before.from_other_side())], 1)
        self._goals, self._scene = arena.advance(controls, restarting), arena.scene()
        self._steps = np.where(restarting, 0, self._steps + 1)
        rewards = np.where(restarting, 0.0, rewards_of(self._reward, before, self._scene, self._goals))
        terminated = self._goals != 0
        truncated = ~terminated & (self._steps >= self._max_steps)
        self._has_ended = terminated | truncated
        return self._parts.observe(self._scene), rewards, terminated, truncated, {}

    def render(self) -> tuple[Any, ...]:
        """Every match from above. That is slow, so draw an environment with a few."""
        scene, names = self._running_arena().scene(), ("red", self._rival.name)
        return tuple(
            picture_of(scene, match, names, (int(goal > 0), int(goal < 0)), int(steps))
            for match, (goal, steps) in enumerate(zip(self._goals, self._steps))
        )
