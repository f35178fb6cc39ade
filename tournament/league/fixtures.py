"""Scheduled matches, and playing them with teams that stay loaded."""

from __future__ import annotations

import atexit
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tournament.entrants.remote import controller_for
from tournament.entrants.sources import Source
from tournament.league.tracking import Tracker
from tournament.match.controllers import Controller
from tournament.match.loop import Match
from tournament.match.rules import Rules

_MOST_LOADED = 4  # teams a worker keeps; one with torch takes 300 MB
_loaded: dict[tuple[Source, bool], Controller] = {}


class Fixture(NamedTuple):
    teams: tuple[Source, Source]  # red, blue
    rules: Rules
    start: int  # matches of a pairing with the same number differ only in sides


def paired_fixtures(
    pairings: Sequence[tuple[Source, Source]], games: int, rules: Rules, seed: int
) -> Iterator[Fixture]:
    """Every pairing gets the same starts, each from both sides."""
    for first, second in pairings:
        for game in range(games):
            yield Fixture((second, first) if game % 2 else (first, second), rules.varied(seed, game // 2), game // 2)


def _team(source: Source, is_twin: bool) -> Controller:
    key = source, is_twin
    # The most recent goes last.
    team = _loaded[key] = _loaded.pop(key) if key in _loaded else controller_for(source, quiet=True)
    if len(_loaded) > _MOST_LOADED:
        _loaded.pop(next(iter(_loaded))).close()
    return team


@atexit.register
def unload_teams() -> None:
    while _loaded:
        _loaded.popitem()[1].close()


def play_fixture(fixture: Fixture) -> dict[str, Any]:
    red, blue = fixture.teams
    tracker = Tracker()
    result = Match.between(_team(red, False), _team(blue, blue == red), fixture.rules).play([tracker]).to_json()
    for team, totals in zip(result["teams"], tracker.totals()):
        team["totals"] = totals
    return result | {"start": fixture.start, "puck": fixture.rules.puck}
