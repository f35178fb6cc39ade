"""`our_agent` with simulated cameras, to tell a fault of vision from one of tactics. It needs no rendering."""

from __future__ import annotations

from pathlib import Path

from agents.sight.simulated import SimulatedSight
from agents.teams.composed import SHIPPED_POLICY, ComposedTeam


class SimulatedTeam(ComposedTeam):
    def __init__(self, policy: Path | None = None) -> None:
        super().__init__(SimulatedSight(), policy or SHIPPED_POLICY)
