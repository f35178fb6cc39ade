"""The image protocol, for teams with state machines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.sight.cameras import Cameras
from agents.teams.base import SquadTeam
from agents.world import Action, State


def _is_sane(state: Any) -> bool:
    try:
        kart = state["kart"]
        numbers = np.array(
            [*kart["location"], *kart["front"], *kart["velocity"], *kart["rotation"], kart["powerup"]["type"]], float
        )
    except (KeyError, IndexError, TypeError, ValueError):
        return False
    return numbers.shape == (14,) and bool((abs(numbers) < 1e4).all())


class SeeingTeam(SquadTeam):
    agent_type = "image"
    _cameras: Cameras

    def act(self, player_state: list[State], player_image: Sequence[Any]) -> list[Action]:
        if len(player_state) != len(self._squad.machines) or not all(map(_is_sane, player_state)):
            return [{} for _ in player_state]  # coast for a step: one NaN in the belief would last the whole match
        own = self._observe(player_state)
        puck = self._believe(own, self._cameras.look(player_state, player_image, self._sign))
        return self._decide(own, own, puck)  # it knows no opponents, and its driver ignores those inputs

    def notes(self) -> dict[str, Any]:
        return {**super().notes(), "detections": self._cameras.detections}
