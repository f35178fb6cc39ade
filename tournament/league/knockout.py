"""A knockout in which the best seeds meet last. A tie is settled as the table is: wins, goals, then more matches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from tournament.league.ranking import MOST_EXTRA_STARTS, PlayMore, Record
from tournament.league.records import Appearance, LeagueMatch


class Decider(str, Enum):
    BYE = "bye"
    WINS = "wins"
    GOAL_DIFFERENCE = "goal_difference"
    MORE_MATCHES = "more_matches"
    SEED = "seed"  # nothing parted them, so the team that qualified higher goes on


@dataclass
class Tie:
    teams: tuple[str, ...]  # the better seed first, and alone if it has a bye
    matches: list[LeagueMatch] = field(default_factory=list)
    needed_more: bool = False

    def _appearances(self, name: str) -> list[Appearance]:
        return [Appearance(match, match.names.index(name)) for match in self.matches]

    def record(self, name: str) -> Record:
        return Record.of(self._appearances(name))

    def goals(self, name: str) -> int:
        return sum(appearance.scored for appearance in self._appearances(name))

    @property
    def is_level(self) -> bool:
        return len(self.teams) == 2 and self.record(self.teams[0]) == self.record(self.teams[1])

    @property
    def winner(self) -> str:
        return max(self.teams, key=self.record)  # the first, if they are level

    @property
    def decided_by(self) -> Decider:
        if len(self.teams) == 1:
            return Decider.BYE
        if self.is_level:
            return Decider.SEED
        if self.needed_more:
            return Decider.MORE_MATCHES
        first, second = map(self.record, self.teams)
        return Decider.GOAL_DIFFERENCE if first.wins == second.wins else Decider.WINS

    def to_json(self) -> dict[str, Any]:
        return {
            "teams": list(self.teams),
            "wins": [self.record(name).wins for name in self.teams],
            "goals": [self.goals(name) for name in self.teams],
            "winner": self.winner,
            "decided_by": self.decided_by.value,
        }


def round_name(ties: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(ties, f"Round of {2 * ties}")


def first_round(seeds: Sequence[str], group_of: Mapping[str, int]) -> list[Tie]:
    """The best seed meets the worst, or has a bye. Where a swap allows it, nobody meets a team of their own group."""
    order = [0]
    while len(order) < len(seeds):  # 0 1, then 0 3 1 2, then 0 7 3 4 1 6 2 5
        order = [seed for better in order for seed in (better, 2 * len(order) - 1 - better)]
    pairs = [[seeds[seed] for seed in order[at : at + 2] if seed < len(seeds)] for at in range(0, len(order), 2)]
    full = [pair for pair in pairs if len(pair) == 2]
    for pair in full:
        group = group_of[pair[0]]
        others = [other for other in full if group not in (group_of[other[0]], group_of[other[1]])]
        if group == group_of[pair[1]] and others:
            nearest = min(others, key=lambda other: abs(seeds.index(other[1]) - seeds.index(pair[1])))
            pair[1], nearest[1] = nearest[1], pair[1]
    return [Tie(tuple(pair)) for pair in pairs]


def _play(ties: Sequence[Tie], starts: int, play_more: PlayMore) -> None:
    tie_of = {name: tie for tie in ties for name in tie.teams}
    for match in play_more([(tie.teams[0], tie.teams[1]) for tie in ties], starts):
        tie_of[match.names[0]].matches.append(match)


def play_knockout(
    seeds: Sequence[str], group_of: Mapping[str, int], starts: int, play_more: PlayMore
) -> list[list[Tie]]:
    """Its rounds. The winners of two neighbouring ties meet in the next."""
    rounds = [first_round(seeds, group_of)]
    while True:
        ties = rounds[-1]
        _play([tie for tie in ties if len(tie.teams) == 2], starts, play_more)
        for _ in range(MOST_EXTRA_STARTS):
            if level := [tie for tie in ties if tie.is_level]:
                _play(level, 1, play_more)
                for tie in level:
                    tie.needed_more = True
        if len(ties) == 1:
            return rounds
        winners = [tie.winner for tie in ties]
        rounds.append([Tie(tuple(sorted(pair, key=seeds.index))) for pair in zip(winners[::2], winners[1::2])])
