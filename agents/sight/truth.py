"""The puck and the opponents as a state agent is told them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.sight.sight import Seen, Sight
from agents.world import Karts, Puck, State, on_ice, side_sign
from data.rink import STEP_SECONDS
from data.support.arrays import Array

_TELEPORT = 8.0  # m in one step; a puck that jumps further has been put back
NOT_YET_SEEN = 1e3  # m; a last position from which any first one is such a jump


def true_puck(position: Array, last_position: Array) -> Puck:
    """The protocol gives no velocity, so it is the last step's movement."""
    moved = position - last_position
    return Puck.known(position, moved * (abs(moved) <= _TELEPORT) / STEP_SECONDS)


class TrueSight(Sight):
    def new_match(self, team: int, num_players: int) -> None:
        self._sign, self._position = side_sign(team), np.array([complex(NOT_YET_SEEN)])

    def find_puck(self, soccer_state: State) -> Puck:
        last_position, self._position = (
            self._position,
            np.array([on_ice(soccer_state["ball"]["location"]) * self._sign]),
        )
        return true_puck(self._position, last_position)

    def look(
        self,
        own: Karts,
        restarted: bool,
        player_state: Sequence[State],
        opponent_state: Sequence[State],
        soccer_state: State,
    ) -> Seen:
        return Seen(self.find_puck(soccer_state), opponent_state)
