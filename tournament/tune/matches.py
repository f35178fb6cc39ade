"""Plays an agent with candidate values on paired starts, and saves each score as it comes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from agents.sight.simulated import DetectorModel
from data.support.errors import UserError
from tournament.entrants.fingerprints import Witness
from tournament.entrants.remote import controller_for
from tournament.entrants.sources import Source
from tournament.league.organiser import Venue
from tournament.league.store import Store, key_of
from tournament.match.loop import Match
from tournament.match.result import MatchResult
from tournament.match.rules import Rules
from tournament.processes import jobs
from tournament.tune.declarations import Declarations, Values
from tournament.tune.variants import Variant


class Setting(NamedTuple):
    """What all the matches share."""

    agent: Source
    declarations: Declarations
    camera: DetectorModel | None  # None for a state agent, or for real frames


class Start(NamedTuple):
    opponent: Source
    rules: Rules


class Score(NamedTuple):
    """Of one start, played from both sides."""

    scored: int
    conceded: int
    fault: str  # why the agent forfeited, if it did


class Job(NamedTuple):
    setting: Setting
    values: Values
    start: Start
    side: int


def play(job: Job) -> MatchResult:
    """Both teams are loaded afresh, so nothing carries over between matches."""
    (agent, declarations, camera), (opponent, rules) = job.setting, job.start
    with (
        Variant(agent, declarations.rewritten(job.values), camera) as ours,
        controller_for(opponent, quiet=True, forked=True) as theirs,
    ):
        red, blue = (theirs, ours) if job.side else (ours, theirs)
        return Match.between(red, blue, rules).play(keep_graphics=False)


def _key(values: Values, start: Start, side: int) -> str:
    return key_of("match", values, start.opponent.where, repr(start.opponent.options), start.rules, side)


class Matches:
    def __init__(self, setting: Setting, store: Store, venue: Venue) -> None:
        self.setting, self.store, self._venue = setting, store, venue
        self._as_begun = Witness(setting.agent).fingerprint()

    def scores(self, values: Values, starts: Sequence[Start]) -> list[Score] | None:
        """None until all have been played."""
        scores = []
        for start in starts:
            red, blue = (self.store.get(_key(values, start, side)) for side in (0, 1))
            if not (red and blue):
                return None
            scores.append(Score(red[0] + blue[0], red[1] + blue[1], red[2] or blue[2]))
        return scores

    def play(self, title: str, candidates: Iterable[Values], count: int, starts: Sequence[Start]) -> list[list[Score]]:
        """The `count` candidates are taken one at a time as workers fall idle, so each may depend on earlier scores."""
        taken: list[Values] = []

        def unplayed(advance: Callable[[float], None]) -> Iterator[Job]:
            for values in candidates:
                is_repeat = values in taken
                taken.append(values)
                for job in (Job(self.setting, values, start, side) for start in starts for side in (0, 1)):
                    if is_repeat or self.store.get(_key(values, job.start, job.side)):
                        advance(1)
                    else:
                        yield job

        with (
            self._venue.progress(title, 2 * count * len(starts), 0) as advance,
            closing(jobs.run_jobs(play, unplayed(advance), self._venue.workers)) as results,
        ):
            for job, result in results:
                self._keep(job, result)
                advance(1)
        return [self.scores(values, starts) or [] for values in taken]

    def _keep(self, job: Job, result: MatchResult | jobs.Crash) -> None:
        agent = self.setting.agent
        if isinstance(result, jobs.Crash):
            raise UserError(f"A match could not be played: {result.reason}. Run the command again to resume.")
        if not self._as_begun.holds(agent):
            raise UserError(f"A file of {agent.name} changed during the search. Run the command again to start anew.")
        ours, theirs = result.teams[job.side], result.teams[1 - job.side]
        if theirs.forfeited:  # the goals that a forfeit awards say nothing of the values
            raise UserError(f"The opponent {theirs.name} fails: {theirs.message}")
        if ours.forfeited and job.values == self.setting.declarations.present:
            raise UserError(f"{agent.name} fails with its present values: {ours.message}")
        score = Score(result.score[job.side], result.score[1 - job.side], ours.fault)
        self.store.put(_key(job.values, job.start, job.side), score)
