"""The PuckNet paper's team on true positions, with any kart as its Chaser."""

from __future__ import annotations

from agents.roles.chaser import CHASER
from agents.roles.spotter import SPOTTER
from agents.sight.truth import TrueSight
from agents.teams.composed import ComposedTeam


class Team(ComposedTeam):
    def __init__(self, kart: str = "wilber") -> None:
        super().__init__(TrueSight(), roles=(CHASER, SPOTTER), karts=(kart, "wilber"))
