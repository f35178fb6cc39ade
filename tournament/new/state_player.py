"""A state agent: each kart drives at a point just behind the puck."""

from __future__ import annotations

import cmath
from typing import Any


def on_ice(vector: list[float]) -> complex:
    """The engine's (x, y, z) has y pointing up. A point on the ice is x + iz."""
    return complex(vector[0], vector[2])


class Team:
    agent_type = "state"

    def new_match(self, team: int, num_players: int) -> list[str]:
        """Called before each match. Team 0 is red, and attacks towards +z."""
        self.goal = 64.5j if team == 0 else -64.5j
        return ["wilber"] * num_players

    def act(self, player_state: list[Any], opponent_state: list[Any], soccer_state: Any) -> list[dict[str, float]]:
        puck = on_ice(soccer_state["ball"]["location"])
        return [self.drive(player["kart"], puck) for player in player_state]

    def drive(self, kart: dict[str, Any], puck: complex) -> dict[str, float]:
        position = on_ice(kart["location"])
        run_up = min(1 + 0.3 * abs(puck - position), 8)
        target = puck - cmath.rect(run_up, cmath.phase(self.goal - puck))
        bearing = cmath.phase((target - position) * (on_ice(kart["front"]) - position).conjugate())  # left is positive
        steer = max(-1.0, min(1.0, -8 * bearing))
        if abs(bearing) > 1.1:  # a kart turns three times faster in reverse
            return {"brake": True, "steer": -steer}
        return {"acceleration": 1.0, "steer": steer}
