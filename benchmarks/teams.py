"""A team that costs nearly nothing, so that what is timed is the kit."""

from __future__ import annotations

from pathlib import Path

_TEAM = """
class Team:
    agent_type = {kind!r}
    def new_match(self, team, num_players):
        return ["tux"]
    def act(self, player_state, *rest):
        return [{{"acceleration": 0.5, "steer": {steer}}} for _ in player_state]
"""


def trivial_team(folder: Path, kind: str = "state", steer: float = 0.6) -> str:
    """Writes a package into `folder`, and gives its name. Its karts drive in circles."""
    package = folder / f"{kind}_agent_{round(100 * steer)}"
    package.mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").write_text(_TEAM.format(kind=kind, steer=steer))
    return package.name
