"""What every way of finding the puck offers a team."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from agents.world import Karts, Puck, State


class Seen(NamedTuple):
    puck: Puck
    opponents: Sequence[State] = ()


class Sight:
    agent_type = "state"

    def new_match(self, team: int, num_players: int) -> None:
        raise NotImplementedError

    def look(self, own: Karts, restarted: bool, *protocol: Any, **named: Any) -> Seen:
        """The rest of its arguments are those of the team's `act`."""
        raise NotImplementedError

    def can_use(self, player_state: Sequence[State]) -> bool:
        return True

    def notes(self) -> dict[str, Any]:
        return {}
