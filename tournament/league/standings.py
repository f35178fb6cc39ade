"""From matches to the table. The order of the matches makes no difference."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tournament.league import statistics
from tournament.league.records import Appearance, Ending, LeagueMatch
from tournament.league.statistics import Estimate
from tournament.league.styles import Style, style_of

FULL_MATCH_STEPS = 1200
Merit = tuple[float, ...]  # compared from the left, and more is better


@dataclass(frozen=True)
class Standing:
    """One row of the table. The fields' names are also the keys of the JSON and the columns of standings.csv."""

    name: str
    matches: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    wins_by_forfeit: int
    goals_for: int
    goals_against: int
    rating: Estimate
    win_rate: Estimate
    draw_rate: Estimate
    loss_rate: Estimate
    scored: Estimate | None  # a match; these three leave forfeits out, and are None if that leaves nothing
    conceded: Estimate | None
    scored_per_1200: Estimate | None
    statistics: Style
    rank: int = 0  # teams that nothing parts share one

    @property
    def goal_difference(self) -> int:
        return self.goals_for - self.goals_against

    def to_json(self) -> dict[str, Any]:
        return {key: value._asdict() if hasattr(value, "_asdict") else value for key, value in vars(self).items()}


class Problem(NamedTuple):
    """Something that a team's author should be told."""

    team: str
    matches: int
    message: str


def appearances_by_team(matches: Iterable[LeagueMatch]) -> dict[str, list[Appearance]]:
    by_team = defaultdict(list)
    for match in sorted(matches, key=lambda match: (match.names, match.start)):  # so that sums round alike
        for appearance in match.appearances():
            by_team[appearance.name].append(appearance)
    return dict(sorted(by_team.items()))


def _ratings(by_team: Mapping[str, Sequence[Appearance]]) -> list[Estimate]:
    number = {name: index for index, name in enumerate(by_team)}
    points = np.zeros((len(number), len(number)))
    for name, appearances in by_team.items():
        for appearance in appearances:
            points[number[name], number[appearance.opponent]] += appearance.ending.value
    return statistics.ratings(points)


def _totals_by_start(played: Iterable[Appearance]) -> np.ndarray:
    """Four rows (matches, steps, goals scored, goals conceded), with a column for each opponent and start."""
    totals: dict[tuple[str, int], np.ndarray] = defaultdict(lambda: np.zeros(4))
    for appearance in played:
        match = appearance.match
        totals[appearance.opponent, match.start] += 1, match.result.steps, appearance.scored, appearance.conceded
    return np.reshape(list(totals.values()), (-1, 4)).T


def _standing(name: str, appearances: Sequence[Appearance], rating: Estimate, max_score: float) -> Standing:
    played = [appearance for appearance in appearances if not appearance.match.result.forfeited]
    endings = Counter(appearance.ending for appearance in appearances)
    matches, steps, scored, conceded = _totals_by_start(played)
    return Standing(
        name,
        matches=len(appearances),
        wins=endings[Ending.WIN],
        draws=endings[Ending.DRAW],
        losses=endings[Ending.LOSS],
        forfeits=sum(appearance.forfeited for appearance in appearances),
        wins_by_forfeit=endings[Ending.WIN] - sum(appearance.ending is Ending.WIN for appearance in played),
        goals_for=sum(appearance.scored for appearance in appearances),
        goals_against=sum(appearance.conceded for appearance in appearances),
        rating=rating,
        win_rate=statistics.share(endings[Ending.WIN], len(appearances)),
        draw_rate=statistics.share(endings[Ending.DRAW], len(appearances)),
        loss_rate=statistics.share(endings[Ending.LOSS], len(appearances)),
        scored=statistics.goal_rate(scored, matches, matches, max_score),
        conceded=statistics.goal_rate(conceded, matches, matches, max_score),
        scored_per_1200=statistics.goal_rate(scored, matches, steps / FULL_MATCH_STEPS),
        statistics=style_of(played),
    )


def ranks_of(merits: Mapping[str, Merit]) -> dict[str, int]:
    """Each team's rank is one more than the number of better teams. The best come first."""
    ranks = {name: 1 + sum(other > merit for other in merits.values()) for name, merit in merits.items()}
    return dict(sorted(ranks.items(), key=lambda item: (item[1], item[0])))


def ranked(standings: Iterable[Standing], merits: Mapping[str, Merit]) -> list[Standing]:
    by_name = {standing.name: standing for standing in standings}
    return [replace(by_name[name], rank=rank) for name, rank in ranks_of(merits).items() if name in by_name]


def standings_of(matches: Iterable[LeagueMatch], max_score: float = math.inf) -> list[Standing]:
    """Ranked by rating."""
    by_team = appearances_by_team(matches)
    if not by_team:
        return []
    rows = [_standing(*team, rating, max_score) for team, rating in zip(by_team.items(), _ratings(by_team))]
    return ranked(rows, {row.name: (round(row.rating.value, 6),) for row in rows})


def problems_of(matches: Iterable[LeagueMatch]) -> list[Problem]:
    teams = (team for match in matches for team in match.result.teams)
    told = Counter((team.name, text) for team in teams for text in (team.message, *team.notices) if text)
    return [Problem(name, count, text) for (name, text), count in sorted(told.items())]
