"""The learned driver on true positions."""

from __future__ import annotations

from pathlib import Path

from agents.driver.policy import Preferences
from agents.teams.base import KnowingTeam, LearnedTeam


class Team(KnowingTeam, LearnedTeam):
    def __init__(self, policy: Path | Preferences | None = None) -> None:
        super().__init__(policy or Path(__file__).with_suffix(".npz"))
