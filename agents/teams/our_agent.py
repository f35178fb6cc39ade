"""PuckNet, one belief for the team, and state machines that play through the learned driver."""

from __future__ import annotations

from pathlib import Path

from agents.sight.cameras import CameraSight
from agents.teams.composed import SHIPPED_POLICY, ComposedTeam


class Team(ComposedTeam):
    def __init__(self, model: Path | None = None, policy: Path | None = None) -> None:
        super().__init__(CameraSight(model), policy or SHIPPED_POLICY)
