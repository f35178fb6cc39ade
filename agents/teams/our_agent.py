"""PuckNet, one belief for the team, and state machines that play through the learned driver."""

from __future__ import annotations

from pathlib import Path

from agents.sight.cameras import Cameras
from agents.teams.base import LearnedTeam
from agents.teams.seeing import SeeingTeam


class Team(SeeingTeam, LearnedTeam):
    def __init__(self, model: Path | None = None, policy: Path | None = None) -> None:
        super().__init__(policy or Path(__file__).with_suffix(".npz"))
        self._cameras = Cameras(model)
