"""Plays one fixture, in a worker's process, and rules on its forfeits."""

from __future__ import annotations

import atexit
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tournament import course
from tournament.entrants.remote import controller_for
from tournament.entrants.sources import Source
from tournament.league.fixtures import Fixture
from tournament.league.records import LeagueMatch
from tournament.league.standings import FULL_MATCH_STEPS
from tournament.league.tallies import tallies_of
from tournament.match.controllers import Controller, Manual
from tournament.match.loop import FORFEIT_GOALS, Match, Observer
from tournament.match.result import MatchResult, Status, TeamResult
from tournament.replay.clips import ClipRecorder
from tournament.replay.packing import pack

_MOST_LOADED = 4  # teams a worker keeps; one with torch takes 300 MB
_loaded: dict[tuple[Source, bool], Controller] = {}


class Played(NamedTuple):
    match: LeagueMatch
    packed_clip: bytes | None  # None if the match never began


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


def _budget(agent_type: str, steps: int) -> float:
    """Seconds of `act`. A short match keeps the whole budget, because the first call is often slow."""
    return course.match_budget(agent_type) * max(1, steps / FULL_MATCH_STEPS)


def _held_to_budget(team: TeamResult, agent_type: str, steps: int) -> TeamResult:
    budget = _budget(agent_type, steps)
    if team.forfeited or team.act_seconds <= budget:
        return team
    message = f"its `act` took over the {budget:g} s a match that the course gives {agent_type} agents"
    return replace(team, status=Status.TIMED_OUT, message=message)


def _play(fixture: Fixture, teams: Sequence[Controller], observers: Sequence[Observer] = ()) -> MatchResult:
    rules = fixture.rules
    if not fixture.time_budgets:
        return Match.between(teams[0], teams[1], rules).play(observers)
    # A team that has used up the larger budget stops acting, so that it cannot hold the league up.
    match = Match.between(teams[0], teams[1], rules._replace(time_budget=_budget("image", rules.steps)))
    result = match.play(observers)
    red, blue = (
        _held_to_budget(team, "image" if side.wants_images else "state", rules.steps)
        for team, side in zip(result.teams, match.sides)
    )
    return replace(result, teams=(red, blue))


def _after_walkover(fixture: Fixture, teams: Sequence[Controller], result: MatchResult) -> MatchResult:
    """To win by forfeit, a team must get through the match against karts that stand still.

    Otherwise a team that fails late would beat every team that fails early.
    """
    outcomes = list(result.teams)
    for side in (0, 1):
        if result.teams[1 - side].forfeited and not result.teams[side].forfeited and not teams[side].is_engine_ai:
            alone = list(teams)
            alone[1 - side] = Manual("nobody", ["tux"] * fixture.rules.team_size)
            if (outcome := _play(fixture, alone).teams[side]).forfeited:
                outcomes[side] = outcome
    return replace(result, teams=(outcomes[0], outcomes[1]))


def _with_forfeit_score(result: MatchResult, score_on_the_ice: Sequence[int]) -> MatchResult:
    """A team cannot wipe out the goals that it has conceded by failing."""
    red, blue = (0 if team.forfeited else max(FORFEIT_GOALS, n) for team, n in zip(result.teams, score_on_the_ice))
    return replace(result, score=(red, blue))


def play_fixture(fixture: Fixture) -> Played:
    red, blue = fixture.teams
    teams, recorder = (_team(red, False), _team(blue, blue == red)), ClipRecorder()
    result = _after_walkover(fixture, teams, _play(fixture, teams, [recorder]))
    clip = recorder.clip(" ".join(f"{team.name} forfeits this match." for team in result.teams if team.forfeited))
    if result.forfeited:
        result = _with_forfeit_score(result, clip.score[-1].tolist() if clip else (0, 0))
    match = LeagueMatch(result, fixture.start, fixture.rules.puck, fixture.rules.item_seed, tallies_of(clip))
    return Played(match, pack(clip) if clip else None)
