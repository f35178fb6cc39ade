"""The two drivers of release 0.1.0, as opponents to train against and to measure by."""

from __future__ import annotations

from pathlib import Path

from agents.sight.simulated import SimulatedSight
from agents.sight.truth import TrueSight
from agents.teams.composed import ComposedTeam


class Team(ComposedTeam):
    def __init__(self, driver: str, sight: str = "true") -> None:
        super().__init__(
            TrueSight() if sight == "true" else SimulatedSight(), Path(__file__).with_suffix(f".{driver}.npz")
        )
