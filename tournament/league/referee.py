"""Plays one fixture, in a worker's process, and rules on its forfeits."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from tournament import course
from tournament.entrants.fingerprints import Fingerprint
from tournament.entrants.remote import controller_for
from tournament.entrants.sources import Kind
from tournament.league.fixtures import Fixture
from tournament.league.records import LeagueMatch
from tournament.league.standings import FULL_MATCH_STEPS
from tournament.league.tallies import tallies_of
from tournament.match.controllers import Manual
from tournament.match.loop import FORFEIT_GOALS, Match, Observer
from tournament.match.result import MatchResult, Status, TeamResult
from tournament.replay.clips import ClipRecorder
from tournament.replay.packing import pack


class Played(NamedTuple):
    match: LeagueMatch
    packed_clip: bytes | None  # None if the match never began
    fingerprints: Sequence[Sequence[Fingerprint]]  # red's and blue's, one for each time that it was loaded
    used_frames: bool


def _budget(agent_type: str, steps: int) -> float:
    """Seconds of `act`. A short match keeps the whole budget, because the first call is often slow."""
    return course.match_budget(agent_type) * max(1, steps / FULL_MATCH_STEPS)


def _held_to_budget(team: TeamResult, agent_type: str, steps: int) -> TeamResult:
    budget = _budget(agent_type, steps)
    if team.forfeited or team.act_seconds <= budget:
        return team
    message = f"its `act` took over the {budget:g} s a match that the course gives {agent_type} agents"
    return replace(team, status=Status.TIMED_OUT, message=message)


class _Referee:
    def __init__(self, fixture: Fixture) -> None:
        self._fixture = fixture
        self.fingerprints: tuple[list[Fingerprint], list[Fingerprint]] = [], []
        self.used_frames = False

    def play(self, sides: Sequence[int], observers: Sequence[Observer] = ()) -> MatchResult:
        """Teams are loaded afresh, so nothing carries over between matches. A side not in `sides` stands still."""
        rules, time_budgets = self._fixture.rules, self._fixture.time_budgets
        if time_budgets:  # a team that has used up the larger one stops acting, so it cannot hold the league up
            rules = rules._replace(time_budget=_budget("image", rules.steps))
        teams = {side: controller_for(self._fixture.teams[side], quiet=True, forked=True) for side in sides}
        with ExitStack() as stack:
            red, blue = (
                stack.enter_context(teams.get(side) or Manual("nobody", ["tux"] * rules.team_size)) for side in (0, 1)
            )
            match = Match.between(red, blue, rules)
            result = match.play(observers)
        for side, team in teams.items():
            self.fingerprints[side].append(team.fingerprint())
        self.used_frames |= match.has_image_agent
        if not time_budgets:
            return result
        red_result, blue_result = (
            _held_to_budget(team, "image" if side.wants_images else "state", rules.steps)
            for team, side in zip(result.teams, match.sides)
        )
        return replace(result, teams=(red_result, blue_result))

    def after_walkover(self, result: MatchResult) -> MatchResult:
        """To win by forfeit, a team must get through the match against karts that stand still.

        Otherwise a team that fails late would beat every team that fails early.
        """
        teams = list(result.teams)
        for side, source in enumerate(self._fixture.teams):
            if result.forfeited and not teams[side].forfeited and source.kind is not Kind.AI:
                alone = self.play([side]).teams[side]
                teams[side] = alone if alone.forfeited else teams[side]
        return replace(result, teams=(teams[0], teams[1]))


def _with_forfeit_score(result: MatchResult, score_on_the_ice: Sequence[int]) -> MatchResult:
    """A team cannot wipe out the goals that it has conceded by failing."""
    red, blue = (0 if team.forfeited else max(FORFEIT_GOALS, n) for team, n in zip(result.teams, score_on_the_ice))
    return replace(result, score=(red, blue))


def play_fixture(fixture: Fixture) -> Played:
    referee, recorder = _Referee(fixture), ClipRecorder()
    result = referee.after_walkover(referee.play([0, 1], [recorder]))
    clip = recorder.clip(" ".join(f"{team.name} forfeits this match." for team in result.teams if team.forfeited))
    if result.forfeited:
        result = _with_forfeit_score(result, clip.score[-1].tolist() if clip else (0, 0))
    match = LeagueMatch(result, fixture.start, fixture.rules.puck, fixture.rules.item_seed, tallies_of(clip))
    return Played(match, pack(clip) if clip else None, referee.fingerprints, referee.used_frames)
