"""The PuckNet paper's team on true positions, with any kart as its Chaser."""

from __future__ import annotations

from agents.roles.chaser import CHASER
from agents.roles.spotter import SPOTTER
from agents.teams.base import KnowingTeam


class Team(KnowingTeam):
    roles = (CHASER, SPOTTER)

    def __init__(self, kart: str = "xue") -> None:
        self.karts = (kart, "wilber")
