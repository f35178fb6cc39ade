"""Opponents for the surrogate, which must play every match in one call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from agents.driver.memory import Memory
from agents.driver.policy import Policy
from agents.scripted.styles import STYLES, for_karts, play_style
from agents.teams.composed import SHIPPED_POLICY
from agents.teams.scripted import Team as ScriptedTeam
from agents.world import CONTROLS, Scene
from data.support.errors import UserError
from tournament.environment.parts import checked_controls


class Rival:
    """It stands still. The others override `controls`."""

    name, kart = "idle_agent", "wilber"

    def controls(self, scene: Scene) -> np.ndarray:
        """From its own side's scene to (matches, karts, CONTROLS)."""
        return np.zeros((*scene.own.position.shape, len(CONTROLS)))


class _Scripted(Rival):
    def __init__(self, style: str) -> None:
        self.name, self.kart = f"{style}_agent", ScriptedTeam(style).new_match(1, 2)[0]
        self._style, self._backing = for_karts(STYLES[style], 2), np.zeros((1, 2))

    def controls(self, scene: Scene) -> np.ndarray:
        backing = self._backing * ~scene.restarted[:, None]
        controls, self._backing = play_style(self._style, scene.own, scene.puck, backing)
        return controls


class _Learned(Rival):
    """The network alone, without the rules that its roles add in play."""

    def __init__(self, name: str, policy: Policy) -> None:
        self.name, self._policy = name, policy
        self._memory: Memory | None = None

    def controls(self, scene: Scene) -> np.ndarray:
        driver = self._policy.driver
        observation = driver.observe(scene, self._memory)
        outputs = self._policy(observation.inputs.reshape(-1, driver.input_size))
        controls, self._memory = driver.decide(observation, driver.best(outputs.reshape(len(scene.sign), 2, -1)))
        return controls


class _Function(Rival):
    def __init__(self, function: Callable[[Scene], Any]) -> None:
        self.name, self._function = "blue", function

    def controls(self, scene: Scene) -> np.ndarray:
        return checked_controls(self._function(scene), scene.own.position.shape, "opponent")


def rival_of(opponent: str | Callable[[Scene], Any]) -> Rival:
    if callable(opponent):
        return _Function(opponent)
    name, _, run = str(opponent).partition(":")
    if name == "state_agent":
        try:
            return _Learned(name, Policy(run or SHIPPED_POLICY))
        except UserError as error:
            raise ValueError(f"opponent: {error}") from None
    styles = {f"{style}_agent": style for style in STYLES}
    if opponent not in (Rival.name, *styles):
        names = ", ".join([Rival.name, *styles, "state_agent", "state_agent:RUN"])
        raise ValueError(f"In the surrogate, opponent must be a function or one of {names}, not {opponent!r}")
    return _Scripted(styles[opponent]) if opponent in styles else Rival()
