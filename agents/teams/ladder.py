"""`our_agent` with its cameras replaced, to tell a fault of vision from one of tactics. They need no rendering."""

from __future__ import annotations

from pathlib import Path

from agents.sight.simulated import SimulatedSight
from agents.sight.truth import TrueSight
from agents.teams.composed import ComposedTeam

_POLICY = Path(__file__).with_name("our_agent.npz")


class TrueTeam(ComposedTeam):
    def __init__(self, policy: Path | None = None) -> None:
        super().__init__(TrueSight(), policy or _POLICY)


class SimulatedTeam(ComposedTeam):
    def __init__(self, policy: Path | None = None) -> None:
        super().__init__(SimulatedSight(), policy or _POLICY)
