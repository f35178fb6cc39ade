"""The puck as a state agent is told it."""

from __future__ import annotations

import numpy as np

from agents.world import Puck, State, on_ice
from data.rink import STEP_SECONDS

_TELEPORT = 8.0  # m in one step; a puck that jumps further has been put back on the centre


class TruePuck:
    """The protocol gives no velocity, so it is the last step's movement."""

    def __init__(self, sign: int) -> None:
        self._sign = sign
        self._previous: complex | None = None

    def update(self, soccer_state: State) -> Puck:
        position = on_ice(soccer_state["ball"]["location"]) * self._sign
        moved = (
            0j if self._previous is None or abs(position - self._previous) > _TELEPORT else position - self._previous
        )
        self._previous = position
        return Puck.known(np.array([position]), np.array([moved / STEP_SECONDS]))
