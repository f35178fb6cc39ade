"""The Gymnasium environment: `HockeyEnv` with one learner, which drives all of red's karts."""

from __future__ import annotations

import copy
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space

from tournament.environment.hockey import HockeyEnv
from tournament.environment.parts import as_action
from tournament.environment.pictures import RENDERING


class HockeyGymEnv(gymnasium.Env[Any, Any]):
    """Takes the arguments of `HockeyEnv`, by name. Outside a drill, the opponent is the AI unless one is named.

    With several karts, observations and actions have a row for each. With one, they are that kart's own.
    """

    metadata = {**RENDERING}

    def __init__(self, **arguments: Any) -> None:
        is_drill = arguments.get("drill") or isinstance(arguments.get("start"), str)
        if not (is_drill or arguments.get("against_ai")) and arguments.get("opponent") is None:
            arguments["opponent"] = "AI"
        self._hockey = hockey = HockeyEnv(**arguments)
        self._karts, self.render_mode = hockey.possible_agents, hockey.render_mode
        self.observation_space, self.action_space = (
            batch_space(space, len(self._karts)) if len(self._karts) > 1 else copy.deepcopy(space)
            for space in (hockey.observation_space("red_0"), hockey.action_space("red_0"))
        )

    def _for_team(self, observations: dict[str, Any], infos: dict[str, Any]) -> tuple[np.ndarray, dict[str, Any]]:
        rows = np.array([observations[kart] for kart in self._karts])
        info = {**infos["red_0"], "player_state": [infos[kart]["player_state"] for kart in self._karts]}
        return rows if len(rows) > 1 else rows[0], info

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        return self._for_team(*self._hockey.reset(seed, options))

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        count, space = len(self._karts), self._hockey.action_space("red_0")
        actions = as_action(space, action, (count,), "step") if count > 1 else [action]
        observations, rewards, terminated, truncated, infos = self._hockey.step(dict(zip(self._karts, actions)))
        observation, info = self._for_team(observations, infos)
        return observation, rewards["red_0"], terminated["red_0"], truncated["red_0"], info

    def render(self) -> Any:
        return self._hockey.render()

    def close(self) -> None:
        self._hockey.close()


gymnasium.register("StkHockey-v1", f"{__name__}:HockeyGymEnv")
