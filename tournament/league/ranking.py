"""The course's way to rank: most wins, then goal difference, then more matches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from tournament.league.records import Appearance, Ending, LeagueMatch
from tournament.league.standings import Merit, appearances_by_team

MOST_EXTRA_STARTS = 5  # after these, level teams are taken to be equal
# Plays each pairing of names on so many new starts, from both sides.
PlayMore = Callable[[Sequence[tuple[str, str]], int], list[LeagueMatch]]


class Record(NamedTuple):
    """The better record compares as greater."""

    wins: int = 0
    goal_difference: int = 0

    @classmethod
    def of(cls, appearances: Sequence[Appearance]) -> Record:
        wins = sum(appearance.ending is Ending.WIN for appearance in appearances)
        return cls(wins, sum(appearance.scored - appearance.conceded for appearance in appearances))


def _level_sets(groups: Iterable[Iterable[str]], merits: Mapping[str, Merit]) -> list[list[str]]:
    """Teams of one group that nothing parts so far."""
    alike = defaultdict(list)
    for number, group in enumerate(groups):
        for name in sorted(group):
            alike[number, merits[name]].append(name)
    return [names for names in alike.values() if len(names) > 1]


def merits_by_wins(
    groups: Sequence[Sequence[str]], matches: Iterable[LeagueMatch], play_more: PlayMore
) -> dict[str, Merit]:
    """What places each team within its group. Teams that are level meet again, on one new start at a time."""
    by_team = defaultdict(list, appearances_by_team(matches))
    merits: dict[str, Merit] = {name: tuple(Record.of(by_team[name])) for group in groups for name in group}
    working = [[name for name in group if not all(each.forfeited for each in by_team[name])] for group in groups]
    level = _level_sets(working, merits)
    for _ in range(MOST_EXTRA_STARTS):
        if not level:
            break
        pairings = [pairing for names in level for pairing in combinations(names, 2)]
        extra = defaultdict(list, appearances_by_team(play_more(pairings, 1)))
        for names in level:
            merits.update({name: merits[name] + Record.of(extra[name]) for name in names})
        # Teams that cannot score against each other would stay level for ever.
        scoring = [names for names in level if any(each.scored for name in names for each in extra[name])]
        level = _level_sets(scoring, merits)
    return merits
