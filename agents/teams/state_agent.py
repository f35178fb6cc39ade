"""Any driver on true positions, with the roles' rules. It plays as `our_agent_true` and as `state_agent:RUN`."""

from __future__ import annotations

from pathlib import Path

from agents.driver.policy import Preferences
from agents.sight.truth import TrueSight
from agents.teams.composed import SHIPPED_POLICY, ComposedTeam


class Team(ComposedTeam):
    def __init__(self, policy: Path | Preferences | None = None) -> None:
        super().__init__(TrueSight(), policy or SHIPPED_POLICY)
