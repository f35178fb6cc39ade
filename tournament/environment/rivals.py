"""Who plays blue in an environment."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.engine.states import Snapshot
from tournament.entrants.actions import read_actions, read_kart_names
from tournament.entrants.remote import controller_for
from tournament.entrants.sources import find_team
from tournament.match.controllers import Controller, Entry, Reply, Seat


class _TeamObject(Controller):
    """A team in the caller's own process, so that a learner can change it between episodes."""

    def __init__(self, team: Any) -> None:
        self.name, self._team = type(team).__name__, team

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        self._side, self._size = seat.side, seat.rules.team_size
        karts = read_kart_names(self._team.new_match(self._side, self._size), self._size)
        return lambda: Entry(karts, self._team.agent_type == "image")

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        shown = (images,) if images else (snapshot.team_state(1 - self._side), snapshot.soccer_state())
        actions = read_actions(self._team.act(snapshot.team_state(self._side), *shown), self._size, {})
        return lambda: Reply([*map(Controls._make, actions)])


def controller_of(opponent: Any) -> Controller:
    """From anything that the runner takes as a team, or from an object that follows the course's protocol."""
    if isinstance(opponent, (str, Path)):
        try:
            return controller_for(find_team(os.fspath(opponent)))
        except UserError as error:
            raise ValueError(f"opponent: {error}") from None
    if isinstance(opponent, type) or not all(hasattr(opponent, name) for name in ("agent_type", "new_match", "act")):
        raise ValueError(f"opponent must be a team's name, its path or a Team object, not {opponent!r}")
    return _TeamObject(opponent)
