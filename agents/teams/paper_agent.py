"""The PuckNet paper's team: Xue chases, Wilber spots, and both follow hand-written rules."""

from __future__ import annotations

from pathlib import Path

from agents.roles.chaser import CHASER
from agents.roles.spotter import SPOTTER
from agents.sight.cameras import Cameras
from agents.teams.seeing import SeeingTeam


class Team(SeeingTeam):
    karts = ("xue", "wilber")
    roles = (CHASER, SPOTTER)

    def __init__(self, model: Path | None = None) -> None:
        self._cameras = Cameras(model)
