"""Agents of 2019 and 2020, which have a `HockeyPlayer` for each kart in place of a `Team`."""

from __future__ import annotations

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from tournament.match.result import Forfeit, Status


def _by_attribute(state: Any) -> Any:
    if not isinstance(state, dict):
        return state
    return SimpleNamespace(**{key: _by_attribute(value) for key, value in state.items()})


class HockeyPlayers:
    agent_type = "image"

    def __init__(self, make_player: Callable[[int], Any]) -> None:
        self._make_player = make_player

    def new_match(self, team: int, num_players: int) -> list[str]:
        self._players = [self._make_player(player_id) for player_id in range(team, 2 * num_players, 2)]
        return [getattr(player, "kart", "") or "tux" for player in self._players]

    def act(self, player_state: list[dict[str, Any]], player_image: list[Any]) -> list[Any]:
        karts = zip(self._players, player_image, player_state)
        return [player.act(image, _by_attribute(state)) or {} for player, image, state in karts]


def team_of(package: Any) -> Any:
    """A new team from a package of any year."""
    if hasattr(package, "Team"):
        return package.Team()
    if hasattr(package, "HockeyPlayer"):
        return HockeyPlayers(package.HockeyPlayer)
    raise Forfeit(Status.CRASHED, "its __init__.py has no Team. Add `from .player import Team`, or the like.")
