"""The PettingZoo environment. An episode ends at the first goal, which is worth +1 or -1."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from agents.driver.driver import Driver
from agents.sight.rows import scene_from_rows
from agents.sight.truth import NOT_YET_SEEN
from agents.teams.one_network import kart_rows
from agents.world import Scene
from data import rink
from data.camera import HEIGHT, WIDTH
from tournament.engine.game import GRAPHICS, MAX_TEAM_SIZE, load_pystk
from tournament.environment import options as checks
from tournament.environment.drills.layout import Layout
from tournament.environment.parts import Actions, Observe, Parts, as_action, check_reward, rewards_of
from tournament.environment.pictures import RENDERING, picture_of
from tournament.environment.rewards import GOALS_ALONE, Reward
from tournament.environment.rivals import controller_of
from tournament.environment.session import Moment
from tournament.environment.stepped import SteppedGame
from tournament.match.controllers import Manual
from tournament.match.rules import Rules
from tournament.replay.scenes import SIDES

_SIGNS = np.array([1, -1])
_GOAL_MOUTH = 5.0  # m; a puck that vanishes this near to a goal line has crossed it


def _nothing(scene: Scene) -> np.ndarray:
    return np.zeros((*scene.own.position.shape, 0))


class HockeyEnv(ParallelEnv):
    """Agents are red_0, blue_0, red_1 and so on. In a drill, or against an opponent, only red's are.

    `state` observations and their actions are the shipped driver's, so a policy trained here can play as
    `state_agent:FILE`. An agent's info holds its states. docs/environments.md describes every argument.
    """

    metadata = {"name": "stk_hockey_v1", **RENDERING}

    def __init__(
        self,
        observation: str | Driver | Observe = "state",
        drill: str | None = None,
        against_ai: bool = False,
        team_size: int = 2,
        max_steps: int = 1200,
        graphics: str | None = None,
        *,
        opponent: Any = None,
        karts: str | Sequence[str] = "wilber",
        start: checks.StartOption = None,
        action: str | Actions = "discrete",
        reward: Reward = GOALS_ALONE,
        render_mode: str | None = None,
    ) -> None:
        if against_ai not in (False, True) or (against_ai and opponent is not None):
            raise ValueError(f"against_ai is True or False, not {against_ai!r}. Name any team with `opponent` alone.")
        if isinstance(observation, str):
            checks.check_choice("observation", observation, ("state", "pixels"))
        checks.check_choice("graphics", graphics, (None, *GRAPHICS))
        checks.check_choice("render_mode", render_mode, (None, *self.metadata["render_modes"]))
        checks.check_count("team_size", team_size, MAX_TEAM_SIZE)
        checks.check_count("max_steps", max_steps)
        check_reward(reward, team_size)
        self._start, self._reward, self.render_mode = checks.start_or_drill(start, drill), reward, render_mode
        self._team_size, self._max_steps, self._pixels = team_size, max_steps, observation == "pixels"
        self._parts = Parts(_nothing if self._pixels else observation, action, team_size)
        opponent, names = "AI" if against_ai else opponent, checks.kart_names(karts, team_size)
        self._teams = 1 if opponent is not None or isinstance(self._start, str) else 2
        blue = Manual("blue", names, self._pixels and self._teams == 2) if opponent is None else controller_of(opponent)
        load_pystk()
        self._game = SteppedGame(Manual("red", names, self._pixels), blue, graphics)
        self._seats = {f"{SIDES[team]}_{row}": (team, row) for row in range(team_size) for team in range(self._teams)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        seen = spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8) if self._pixels else self._parts.observation_space
        self.observation_spaces = dict.fromkeys(self._seats, seen)
        self.action_spaces = {
            agent: copy.deepcopy(self._parts.action_space) for agent in self._seats
        }  # each has a seed
        self._rng = np.random.default_rng()
        self._steps = -1  # until the first reset

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """`options` may hold a "start" for this episode."""
        wanted, self.agents = checks.start_in(options, self._start), []
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        rules = Rules(self._max_steps, self._team_size).varied(int(self._rng.integers(2**31)), 0)
        start = checks.draw_start(wanted, self._rng)
        moment = self._game.reset(rules, complex(*rules.puck) if start is None else start, seed is not None)
        self.agents, self._steps, self._is_laid_out = self.possible_agents[:], 0, isinstance(start, Layout)
        self._parts.forget()
        return self._observe(moment, np.full(self._teams, complex(NOT_YET_SEEN)))

    def _observe(self, moment: Moment, last_puck: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
        """The scene has a match for each team that learns, as that team sees it."""
        snapshot, images = moment
        self._score = snapshot.score
        states, soccer, teams = (snapshot.team_state(0), snapshot.team_state(1)), snapshot.soccer_state(), self._teams
        rows, puck = np.array([*map(kart_rows, states)]), np.array([snapshot.puck] * teams)
        self._scene: Scene = scene_from_rows(rows[:teams], rows[::-1][:teams], puck, _SIGNS[:teams], last_puck)
        seen, observations, infos = self._parts.observe(self._scene), {}, {}
        for agent, (team, row) in self._seats.items():
            observations[agent] = images[2 * row + team] if self._pixels else seen[team, row]
            infos[agent] = {"player_state": states[team][row], "soccer_state": soccer}
        return observations, infos

    def _controls(self, actions: dict[str, Any]) -> np.ndarray:
        space = self._parts.action_space
        given = {seat: as_action(space, actions.get(agent), (), agent) for agent, seat in self._seats.items()}
        if strangers := set(actions) - set(self._seats):
            raise ValueError(f"The agents are {self.possible_agents}, which {strangers.pop()!r} is not one of.")
        teams = [[given[team, row] for row in range(self._team_size)] for team in range(self._teams)]
        return self._parts.controls(np.array(teams))

    def _reds_lead(self, before: Scene, after: Scene) -> int:
        lead, last_z = self._score[0] - self._score[1], before.puck.position[0].imag
        # The engine gives no goal for a puck that nobody has touched, as in a drill. It only takes that away.
        has_crossed = self._is_laid_out and after.restarted[0] and abs(last_z) > rink.GOAL_Z - _GOAL_MOUTH
        return lead or int(np.sign(last_z) * has_crossed)

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise ValueError("No episode is running. Call reset first.")
        before = self._scene
        controls, self.agents = self._controls(actions), []  # if the opponent fails, the episode stays over
        observations, infos = self._observe(self._game.step(list(controls)), before.puck.position)
        self._steps += 1
        lead = self._reds_lead(before, self._scene)
        by_team = rewards_of(self._reward, before, self._scene, 1.0 * lead * before.sign)
        rewards = {agent: float(by_team[team]) for agent, (team, _) in self._seats.items()}
        terminated, truncated = lead != 0, lead == 0 and self._steps >= self._max_steps
        self.agents = [] if terminated or truncated else self.possible_agents[:]
        return observations, rewards, dict.fromkeys(rewards, terminated), dict.fromkeys(rewards, truncated), infos

    def render(self) -> np.ndarray:
        """The rink from above, as an RGB array."""
        if self._steps < 0:
            raise ValueError("There is nothing to draw. Call reset first.")
        return picture_of(self._scene, 0, self._game.names, self._score, self._steps)

    def close(self) -> None:
        self.agents = []
        self._game.close()
