"""A learned driver on true positions."""

from __future__ import annotations

from pathlib import Path

from agents.driver.policy import Preferences
from agents.sight.truth import TrueSight
from agents.teams.composed import ComposedTeam


class Team(ComposedTeam):
    def __init__(self, policy: Path | Preferences | None = None) -> None:
        super().__init__(TrueSight(), policy or Path(__file__).with_suffix(".npz"))
