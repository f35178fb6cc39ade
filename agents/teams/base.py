"""What the teams with state machines share."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from agents.driver.driver import Driver
from agents.driver.moves import MOVES
from agents.driver.policy import Policy, Preferences
from agents.roles.learned import LEARNED
from agents.roles.machine import Role
from agents.roles.squad import Squad
from agents.sight.belief import Belief
from agents.sight.sightings import Sightings
from agents.sight.truth import TruePuck
from agents.world import Action, Karts, Puck, State, read_karts, side_sign


class SquadTeam:
    """A subclass's `act` calls `_observe`, finds the puck, and ends with `_decide`."""

    karts: Sequence[str] = ("wilber",)
    roles: Sequence[Role] = (LEARNED,)

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._sign = side_sign(team)
        self._squad = Squad(list(islice(cycle(self.roles), num_players)))
        self._belief = Belief(1)
        return list(self.karts)

    def _observe(self, player_state: Sequence[State]) -> Karts:
        own = read_karts(player_state, self._sign)
        self._squad.observe(player_state, own)
        return own

    def _believe(self, own: Karts, sightings: Sightings) -> Puck:
        if self._squad.restarted:
            self._belief.reset(slice(None))
        return self._belief.update(own, sightings)

    def _decide(self, own: Karts, opponents: Karts, puck: Puck) -> list[Action]:
        self._last_puck = puck
        return self._squad.act(puck)

    def notes(self) -> dict[str, Any]:
        """What a replay draws over the last step."""
        believed = self._last_puck.position[0] * self._sign
        return {
            "belief": [float(believed.real), float(believed.imag), float(self._last_puck.spread[0])],
            "states": [machine.state for machine in self._squad.machines],
        }


class KnowingTeam(SquadTeam):
    """The state protocol."""

    agent_type = "state"

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._puck = TruePuck(side_sign(team))
        return super().new_match(team, num_players)

    def act(self, player_state: list[State], opponent_state: list[State], soccer_state: State) -> list[Action]:
        own = self._observe(player_state)
        return self._decide(own, read_karts(opponent_state, self._sign), self._puck.update(soccer_state))


class LearnedTeam(SquadTeam):
    def __init__(self, policy: Path | Preferences) -> None:
        self._policy = policy if callable(policy) else Policy(policy)

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._driver = Driver(1, num_players)
        return super().new_match(team, num_players)

    def _decide(self, own: Karts, opponents: Karts, puck: Puck) -> list[Action]:
        if self._squad.restarted:
            self._driver.reset(slice(None))
        preferences = self._policy(self._driver.observe(own, opponents, puck)[0])
        moves = self._driver.commit(np.argmax(preferences, -1)[None])
        for now, move, is_chaser in zip(self._squad.situations, moves[0].tolist(), self._driver.is_chaser[0].tolist()):
            now.advice, now.is_chaser = dict(MOVES[move]), is_chaser
        return super()._decide(own, opponents, puck)
