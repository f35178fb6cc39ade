"""The PettingZoo environment. An episode ends at the first goal, which is worth +1 or -1."""

from __future__ import annotations

import operator
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from agents.driver.driver import DRIVERS, Choice
from agents.driver.moves import BASIC_MOVES, MOVES
from agents.sight.rows import scene_from_rows
from agents.sight.truth import NOT_YET_SEEN
from agents.teams.one_network import kart_rows
from agents.world import as_actions, side_sign
from data.camera import HEIGHT, WIDTH
from tournament.engine.game import GRAPHICS, MAX_TEAM_SIZE, Controls, Player, default_graphics, load_pystk
from tournament.engine.states import Snapshot
from tournament.environment.drills import DRILLS
from tournament.environment.session import Session
from tournament.match.rules import Rules
from tournament.processes.child import Child

_COLOURS = ("red", "blue")
_CALL_SECONDS = 120
_DRIVER = DRIVERS["basic"]


def _move(actions: dict[str, Any], agent: str) -> int:
    with suppress(TypeError):
        if 0 <= (move := operator.index(actions.get(agent, ""))) < len(BASIC_MOVES):
            return move
    raise ValueError(f"{agent} needs a whole number from 0 to {len(BASIC_MOVES) - 1}, not {actions.get(agent)!r}.")


class HockeyEnv(ParallelEnv):
    """Agents are red_0, blue_0, red_1 and so on. In a drill, or against the engine's AI, only red's are.

    `state` observations and their actions are the shipped driver's, so a policy trained here can play as
    `state_agent:FILE`. With `pixels`, action i is `BASIC_MOVES[i]`. An agent's info holds its states.
    """

    metadata = {"name": "stk_hockey_v1", "render_modes": []}
    render_mode = None

    def __init__(
        self,
        observation: str = "state",
        drill: str | None = None,
        against_ai: bool = False,
        team_size: int = 2,
        max_steps: int = 1200,
        graphics: str | None = None,
    ) -> None:
        choices = (
            ("observation", observation, ("state", "pixels")),
            ("drill", drill, (None, *DRILLS)),
            ("graphics", graphics, (None, *GRAPHICS)),
            ("team_size", team_size, tuple(range(1, MAX_TEAM_SIZE + 1))),
        )
        for name, value, allowed in choices:
            if value not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, not {value!r}")
        if max_steps < 1:
            raise ValueError(f"max_steps must be at least 1, not {max_steps!r}")
        load_pystk()
        self._pixels, self._drill, self._against_ai = observation == "pixels", drill, against_ai
        self._team_size, self._max_steps = team_size, max_steps
        self._graphics = (graphics or default_graphics()) if self._pixels else None
        self._teams = (0,) if drill or against_ai else (0, 1)
        self._players = {f"{_COLOURS[team]}_{row}": 2 * row + team for row in range(team_size) for team in self._teams}
        self.possible_agents = list(self._players)
        self.agents: list[str] = []
        seen = (
            spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8)
            if self._pixels
            else spaces.Box(-np.inf, np.inf, (_DRIVER.input_size,), np.float32)
        )
        self.observation_spaces = dict.fromkeys(self._players, seen)
        self.action_spaces = {agent: spaces.Discrete(len(BASIC_MOVES)) for agent in self._players}
        self._rng = np.random.default_rng()
        self._child: Child | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def _call(self, method: str, *arguments: Any) -> Any:
        if self._child is None:
            self._child = Child(Session.__module__, Session.__name__)
            players = [
                Player("wilber"),
                Player("tux", is_ai=True) if self._against_ai else Player("wilber"),
            ] * self._team_size
            self._call("configure", players, self._graphics, list(self._players.values()) if self._pixels else [])
        self._child.ask(method, arguments, _CALL_SECONDS)
        return self._child.answer()

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        rules = Rules().varied(int(self._rng.integers(2**31)), 0)
        start = DRILLS[self._drill](self._rng) if self._drill else complex(*rules.puck)
        self.agents, self._steps = self.possible_agents[:], 0
        self._memory: Any = None
        self._last_puck = np.full(2, complex(NOT_YET_SEEN))
        return self._observe(
            *self._call("reset", rules.item_seed if seed is not None or self._against_ai else None, start)
        )

    def _observe(self, snapshot: Snapshot, images: list[np.ndarray]) -> tuple[dict[str, Any], dict[str, Any]]:
        states, soccer = (snapshot.team_state(0), snapshot.team_state(1)), snapshot.soccer_state()
        infos = {
            agent: {"player_state": states[player % 2][player // 2], "soccer_state": soccer}
            for agent, player in self._players.items()
        }
        if self._pixels:
            return dict(zip(self._players, images)), infos
        rows, puck = np.array([*map(kart_rows, states)]), np.array([snapshot.puck] * 2)
        scene = scene_from_rows(rows, rows[::-1], puck, np.array([1, -1]), self._last_puck)  # red's, and blue's
        self._last_puck, self._observation = scene.puck.position, _DRIVER.observe(scene, self._memory)
        inputs = self._observation.inputs
        return {agent: inputs[player % 2][player // 2] for agent, player in self._players.items()}, infos

    def _controls(self, actions: dict[str, Any]) -> list[Controls]:
        if not self.agents:
            raise ValueError("No episode is running. Call reset first.")
        controls = [Controls()] * (2 * self._team_size)
        moves = np.zeros((2, self._team_size), int)
        for agent, player in self._players.items():
            moves[player % 2, player // 2] = _move(actions, agent)
        if self._pixels:
            chosen = [[MOVES[BASIC_MOVES[move]] for move in team] for team in moves]
        else:
            decision = _DRIVER.decide(self._observation, Choice(moves, moves < 0))
            chosen, self._memory = [*map(as_actions, decision.controls)], decision.memory
        for team in self._teams:
            controls[team::2] = [Controls(**action) for action in chosen[team]]
        return controls

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        snapshot, images = self._call("step", self._controls(actions))
        observations, infos = self._observe(snapshot, images)
        self._steps += 1
        lead = snapshot.score[0] - snapshot.score[1]
        if self._drill and snapshot.puck[1] > 6:  # the engine puts an untouched shot back in the air and gives no goal
            lead = lead or -1
        rewards = {agent: float(lead * side_sign(player % 2)) for agent, player in self._players.items()}
        terminated, truncated = lead != 0, lead == 0 and self._steps >= self._max_steps
        if terminated or truncated:
            self.agents = []
        return (
            observations,
            rewards,
            dict.fromkeys(self._players, terminated),
            dict.fromkeys(self._players, truncated),
            infos,
        )

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None
