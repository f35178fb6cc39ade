"""What a league is to be, and what came of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from tournament.entrants.sources import Source
from tournament.league.head_to_head import HeadToHead
from tournament.league.knockout import Tie
from tournament.league.records import LeagueMatch, LeftOut
from tournament.league.standings import Standing, problems_of
from tournament.league.styles import Similarity, similarity_of
from tournament.match.rules import Rules

JSON_VERSION = 1


class Schedule(str, Enum):
    ROUND_ROBIN = "round_robin"  # within each group
    GAUNTLET = "gauntlet"  # the first team against each of the rest
    HEAD_TO_HEAD = "head_to_head"
    PAIRINGS = "pairings"  # whichever a program asked for


class Ranking(str, Enum):
    RATING = "rating"
    WINS = "wins"  # the course's: most wins, then goal difference, then more matches


class Plan(NamedTuple):
    starts: int = 4  # a pairing plays each from both sides
    seed: int = 0
    rules: Rules = Rules()
    schedule: Schedule = Schedule.ROUND_ROBIN
    ranking: Ranking = Ranking.RATING
    time_budgets: bool = False
    groups: int = 1
    knockout: int = 0  # how many teams go on to one

    def to_json(self) -> dict[str, Any]:
        """Under the names of the command's flags."""
        return {
            "games": 2 * self.starts,
            "seed": self.seed,
            "num_frames": self.rules.steps,
            "num_players": self.rules.team_size,
            "max_score": self.rules.max_score,
            "graphics": self.rules.graphics,
            "act_timeout": self.rules.act_timeout,
            "schedule": self.schedule.value,
            "rank": self.ranking.value,
            "time_budgets": self.time_budgets,
            "groups": self.groups,
            "knockout": self.knockout,
        }


@dataclass
class League:
    plan: Plan | None  # None for results from release 0.1.0, which did not keep their settings
    teams: list[Source]
    matches: list[LeagueMatch]  # of every stage
    standings: list[Standing]  # the best first
    left_out: list[LeftOut] = field(default_factory=list)
    groups: list[dict[str, int]] = field(default_factory=list)  # each team's place in its group, the best first
    bracket: list[list[Tie]] = field(default_factory=list)  # the knockout's rounds
    drawn_by_lot: list[str] = field(default_factory=list)  # equal teams, of which only some reached the knockout
    head_to_head: HeadToHead | None = None
    unsteady: list[str] = field(default_factory=list)  # teams whose files kept changing while they played

    def standing(self, name: str) -> Standing:
        return {row.name: row for row in self.standings}[name]

    def similarity(self) -> Similarity:
        return similarity_of({row.name: row.statistics for row in self.standings})

    def to_json(self) -> dict[str, Any]:
        summary = {
            "version": JSON_VERSION,
            "standings": [row.to_json() for row in self.standings],
            "similarity": self.similarity()._asdict(),
            "problems": [problem._asdict() for problem in problems_of(self.matches)],
            "matches": [match.to_json() for match in self.matches],
            "settings": self.plan.to_json() if self.plan else {},
            "left_out": [match._asdict() for match in self.left_out],
            "unsteady": self.unsteady,
            "groups": self.groups,
            "bracket": [[tie.to_json() for tie in ties] for ties in self.bracket],
        }
        return summary | ({"stronger": self.head_to_head.stronger} if self.head_to_head else {})
