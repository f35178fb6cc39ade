"""The PuckNet paper's team: one kart chases, one spots, and both follow hand-written rules."""

from __future__ import annotations

from pathlib import Path

from agents.roles.chaser import CHASER
from agents.roles.spotter import SPOTTER
from agents.sight.cameras import CameraSight
from agents.teams.composed import ComposedTeam


class Team(ComposedTeam):
    def __init__(self, model: Path | None = None) -> None:
        # The paper's Chaser was Xue, which is heavier and turns wider.
        super().__init__(CameraSight(model), roles=(CHASER, SPOTTER), karts=("wilber", "wilber"))
