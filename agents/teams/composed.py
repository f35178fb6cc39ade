"""A team made of parts: a sight finds the puck, a driver proposes moves, and each kart's role has the last word."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from agents.driver.driver import DRIVERS
from agents.driver.memory import Memory
from agents.driver.policy import Policy, Preferences
from agents.roles.learned import ASSISTED, LEARNED
from agents.roles.machine import Machine, Role, Situation
from agents.roles.senses import Senses, sense
from agents.sight.sight import Sight
from agents.world import Action, Scene, State, as_actions, read_condition, read_karts, side_sign

SHIPPED_POLICY = Path(__file__).with_name("our_agent.npz")


class ComposedTeam:
    """It follows the course's protocol. Its `agent_type` is its sight's.

    `policy` is a policy file, any function from the basic inputs to preferences, or None if the roles steer alone.
    """

    def __init__(
        self,
        sight: Sight,
        policy: Path | Preferences | None = None,
        roles: Sequence[Role] | None = None,
        karts: Sequence[str] = ("wilber",),
    ) -> None:
        self.agent_type, self.karts, self._sight = sight.agent_type, karts, sight
        self._policy = policy if policy is None or callable(policy) else Policy(policy)
        self._driver = self._policy.driver if isinstance(self._policy, Policy) else DRIVERS["basic"]
        self._roles = roles or [LEARNED if self._driver.fires else ASSISTED]

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._sign = side_sign(team)
        self._sight.new_match(team, num_players)
        self._machines = [Machine(role) for role in islice(cycle(self._roles), num_players)]
        self._senses: Senses | None = None
        self._memory: Memory | None = None
        self._actions: list[Action] = [{}] * num_players
        return list(self.karts)

    def act(self, player_state: list[State], *shown: Any, **named: Any) -> list[Action]:
        """After the karts' states come the frames, or the opponents' states and the puck's."""
        if len(player_state) != len(self._machines) or not self._sight.can_use(player_state):
            return [{} for _ in player_state]  # coast for a step: one NaN in the belief would last the whole match
        own, condition = read_karts(player_state, self._sign), read_condition(player_state)
        self._senses = senses = sense(own, condition, self._senses, self._actions)
        puck, opponents = self._sight.look(own, senses.restarted, player_state, *shown, **named)
        others = (read_karts(opponents, self._sign), read_condition(opponents)) if opponents else (own, condition)
        self._scene = Scene(own, condition, *others, puck, np.array([self._sign]), np.array([senses.restarted]))
        situations = self._advise([now.with_puck(puck) for now in senses.karts])
        self._actions = [machine.act(now) for machine, now in zip(self._machines, situations)]
        return self._actions

    def _advise(self, situations: list[Situation]) -> list[Situation]:
        if self._policy is None:
            return situations
        observation = self._driver.observe(self._scene, self._memory)
        choice = self._driver.best(np.asarray(self._policy(observation.inputs[0]))[None])
        controls, self._memory = self._driver.decide(observation, choice)
        advice = zip(situations, as_actions(controls[0]), self._memory.is_chaser[0].tolist())
        return [now._replace(advice=action, is_chaser=is_chaser) for now, action, is_chaser in advice]

    def notes(self) -> dict[str, Any]:
        """What a replay draws over the last step."""
        puck = self._scene.puck
        believed = puck.position[0] * self._sign
        return {
            "belief": [float(believed.real), float(believed.imag), float(puck.spread[0])],
            "states": [machine.state for machine in self._machines],
            **self._sight.notes(),
        }
