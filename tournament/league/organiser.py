"""Gets fixtures played, and saves each result as it comes, so that none is played twice."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tournament.league.fixtures import Fixture
from tournament.league.records import LeagueMatch, LeftOut
from tournament.league.referee import Played, play_fixture
from tournament.league.replays import save_replay
from tournament.league.reuse import ReusableResults
from tournament.league.store import Store, key_of, open_store
from tournament.processes import jobs

# Takes a title, the total and how many are done, and gives a function that advances a bar: `commands.progress`.
Progress = Callable[[str, int, int], AbstractContextManager[Callable[[float], None]]]


class Venue(NamedTuple):
    """Where and how matches are played. None of it changes a result."""

    folder: Path  # for the saved results and the replays
    workers: int = 1
    ray_address: str | None = None
    again: bool = False  # play even the matches that are saved
    progress: Progress = lambda title, total, done: nullcontext(lambda amount: None)
    tell: Callable[[str], None] = lambda line: None  # is given what the user should know


def _key(fixture: Fixture) -> str:
    """With the teams' options, so that one team with two sets of weights keeps the results of both."""
    teams = [(team.name, team.where, repr(team.options)) for team in fixture.teams]
    return key_of("match", teams, fixture.rules, fixture.time_budgets)


class Organiser:
    def __init__(self, store: Store, venue: Venue) -> None:
        self._results, self._venue = ReusableResults(store), venue
        self._played_now: set[str] = set()  # keys
        self._told: set[str] = set()
        self.left_out: list[LeftOut] = []

    def play(self, fixtures: Sequence[Fixture]) -> Generator[LeagueMatch, None, None]:
        """Yield the matches in the fixtures' order. One that could not be played goes into `left_out` instead."""
        venue = self._venue
        ready: dict[Fixture, LeagueMatch | None] = {
            fixture: match for fixture in fixtures if (match := self._saved(fixture))
        }
        missing = [fixture for fixture in dict.fromkeys(fixtures) if fixture not in ready]
        for name in self._results.outdated_teams():
            self._tell_once(f"{name} has changed, so its earlier results do not count.")
        if ready:
            venue.tell(f"{len(ready)} of {len(fixtures)} matches are already in {venue.folder}.")
        playing = jobs.run_jobs(play_fixture, missing, venue.workers, venue.ray_address)
        with closing(playing), venue.progress("matches", len(ready) + len(missing), len(ready)) as advance:
            for fixture in fixtures:
                while fixture not in ready:
                    finished, outcome = next(playing)
                    ready[finished] = self._keep(finished, outcome)
                    advance(1)
                if match := ready[fixture]:
                    for line in match.result.complaints():
                        self._tell_once(line)
                    yield match

    def teams_changed_meanwhile(self) -> list[str]:
        """Those whose files are no longer what they were in a match. `play` then plays such matches again."""
        return self._results.teams_changed_meanwhile()

    def _tell_once(self, line: str) -> None:
        if line not in self._told:
            self._told.add(line)
            self._venue.tell(line)

    def _saved(self, fixture: Fixture) -> LeagueMatch | None:
        key = _key(fixture)
        if self._venue.again and key not in self._played_now:
            return None
        stored = self._results.get(key, fixture.teams, fixture.rules.graphics)
        return stored and replace(LeagueMatch.from_stored(stored), start=fixture.start)

    def _keep(self, fixture: Fixture, outcome: Played | jobs.Crash) -> LeagueMatch | None:
        red, blue = (team.name for team in fixture.teams)
        if isinstance(outcome, jobs.Crash):
            self.left_out.append(LeftOut(red, blue, outcome.reason))
            self._venue.tell(f"{red} v {blue} was not played: {outcome.reason}")
            return None
        match, packed_clip, fingerprints, used_frames = outcome
        if packed_clip:
            match = replace(match, replay=save_replay(self._venue.folder, packed_clip))
        key = _key(fixture)
        self._results.put(key, match.to_stored(), fixture.teams, fingerprints, used_frames, fixture.rules.graphics)
        self._played_now.add(key)
        return match


@contextmanager
def organiser_at(venue: Venue) -> Iterator[Organiser]:
    with open_store(venue.folder) as store:
        if old := len(store.old_rink_results()):
            venue.tell(
                f"{venue.folder} also holds {old} matches from release 0.1.0. Its rink was different, so they do not "
                f"count. To see them, run `python -m tournament.league.old_results {venue.folder}`."
            )
        yield Organiser(store, venue)
