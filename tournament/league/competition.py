"""Runs a league from its first match to its final."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np

from data.support.errors import UserError
from tournament.entrants.sources import Source
from tournament.league.fixtures import Fixture, Pairing, on_starts
from tournament.league.head_to_head import HeadToHead
from tournament.league.knockout import play_knockout
from tournament.league.organiser import Organiser, Venue, organiser_at
from tournament.league.plans import League, Plan, Ranking, Schedule
from tournament.league.ranking import merits_by_wins
from tournament.league.records import LeagueMatch, Stage
from tournament.league.standings import Merit, ranked, ranks_of, standings_of
from tournament.match.rules import Rules

_COURSE_RULES = Rules()


def play_pairings(
    pairings: Sequence[Pairing], starts: int, seed: int, venue: Venue, rules: Rules = _COURSE_RULES
) -> League:
    """Play each pairing on the same starts, each from both sides. Different teams need different names."""
    teams = list(dict.fromkeys(team for pairing in pairings for team in pairing))
    plan = Plan(starts, seed, rules, Schedule.PAIRINGS)
    league = _play_steadily(venue, lambda organiser: Competition(teams, plan, organiser).play_table(pairings))
    if league.left_out:
        raise UserError(f"Some matches could not be played: {league.left_out[0].reason}. Run it again to retry.")
    return league


def play_league(teams: Sequence[Source], plan: Plan, venue: Venue) -> League:
    return _play_steadily(venue, lambda organiser: Competition(teams, plan, organiser).play())


def _play_steadily(venue: Venue, play: Callable[[Organiser], League]) -> League:
    """Someone may save a file while the league runs, and one table must not mix two versions of a team."""
    with organiser_at(venue) as organiser:
        league = play(organiser)
        if changed := organiser.teams_changed_meanwhile():
            venue.tell(f"Files of {', '.join(changed)} changed during the league, so their matches are played again.")
            organiser.left_out.clear()
            league = play(organiser)
            league.unsteady = organiser.teams_changed_meanwhile()
    return league


class Competition:
    def __init__(self, teams: Sequence[Source], plan: Plan, organiser: Organiser) -> None:
        self._by_name = {team.name: team for team in teams}
        if len(self._by_name) < len(teams):
            raise UserError("Two different teams have the same name.")
        self._plan, self._organiser = plan, organiser
        self._starts_used = 0
        # The draw makes the groups, and parts what nothing else can. The order of the teams has no say in it.
        names = sorted(self._by_name)
        self._draw = [names[number] for number in np.random.default_rng(plan.seed).permutation(len(names))]
        self.league = League(plan, list(teams), [], [], organiser.left_out)

    def play(self) -> League:
        plan, (first, *others) = self._plan, self.league.teams
        groups = [self._draw[number :: plan.groups] for number in range(plan.groups)]
        if plan.schedule is Schedule.HEAD_TO_HEAD:
            self._play_head_to_head(first, others[0])
        elif plan.schedule is Schedule.GAUNTLET:
            self.play_table((first, other) for other in others)
        else:
            members = ([team for team in self.league.teams if team.name in group] for group in groups)
            self.play_table(pairing for teams in members for pairing in combinations(teams, 2))
        if plan.ranking is Ranking.WINS:
            self._rank_by_wins(groups)
        return self.league

    def _fixtures(self, pairings: Iterable[Pairing], starts: int) -> list[Fixture]:
        """On starts that have not been used, because repeating a match adds no evidence."""
        numbers = range(self._starts_used, self._starts_used + starts)
        self._starts_used += starts
        return on_starts(pairings, numbers, self._plan.rules, self._plan.seed, self._plan.time_budgets)

    def _draw_up_table(self) -> None:
        self.league.standings = standings_of(self.league.matches, self._plan.rules.max_score)

    def play_table(self, pairings: Iterable[Pairing]) -> League:
        self.league.matches += self._organiser.play(self._fixtures(pairings, self._plan.starts))
        self._draw_up_table()
        return self.league

    def _play_head_to_head(self, first: Source, second: Source) -> None:
        duel = self.league.head_to_head = HeadToHead(first.name, second.name)
        with closing(self._organiser.play(self._fixtures([(first, second)], self._plan.starts))) as matches:
            for match in matches:
                self.league.matches.append(match)
                duel.add(match)
                if duel.stronger:
                    break
        self._draw_up_table()

    def _play_more(self, stage: Stage, names: Sequence[tuple[str, str]], starts: int) -> list[LeagueMatch]:
        pairings = [(self._by_name[first], self._by_name[second]) for first, second in names]
        matches = [replace(match, stage=stage) for match in self._organiser.play(self._fixtures(pairings, starts))]
        self.league.matches += matches
        return matches

    def _rank_by_wins(self, groups: Sequence[Sequence[str]]) -> None:
        league = self.league
        merits = merits_by_wins(groups, league.matches, partial(self._play_more, Stage.PLAY_OFF))
        places = [ranks_of({name: merits[name] for name in group}) for group in groups]
        if len(groups) > 1:
            league.groups = places
            # Groups may differ in size, so teams in the same place are compared by what they did for each opponent.
            merits = {
                name: (-place, merits[name][0] / (len(group) - 1), merits[name][1] / (len(group) - 1))
                for group in places
                for name, place in group.items()
            }
        if self._plan.knockout:
            merits = self._play_knockout(merits, groups)
        league.standings = ranked(league.standings, merits)

    def _play_knockout(self, merits: dict[str, Merit], groups: Sequence[Sequence[str]]) -> dict[str, Merit]:
        """Returns the final merits: how far each team got, and for those that did not qualify, what they had."""
        order = sorted(self._draw, key=merits.__getitem__, reverse=True)  # equals keep the order of the draw
        seeds, rest = order[: self._plan.knockout], order[self._plan.knockout :]
        if rest and merits[rest[0]] == merits[seeds[-1]]:
            self.league.drawn_by_lot = [name for name in order if merits[name] == merits[rest[0]]]
        group_of = {name: number for number, group in enumerate(groups) for name in group}
        play_more = partial(self._play_more, Stage.KNOCKOUT)
        self.league.bracket = play_knockout(seeds, group_of, self._plan.starts, play_more)
        rounds_won: dict[str, int] = defaultdict(int)
        for ties in self.league.bracket:
            for tie in ties:
                rounds_won[tie.winner] += 1
        return {name: (rounds_won[name],) if name in seeds else (-1, *merits[name]) for name in order}
