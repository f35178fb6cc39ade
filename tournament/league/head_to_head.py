"""Two teams play until one is shown to be the stronger."""

from __future__ import annotations

from collections import defaultdict

from tournament.league.records import Appearance, LeagueMatch
from tournament.league.statistics import is_significant


class HeadToHead:
    """Counts the starts that each team takes. A team takes a start by winning more of its two matches."""

    def __init__(self, first: str, second: str) -> None:
        self.teams = first, second
        self.taken = [0, 0]
        self.matches = 0
        self._leads: dict[int, list[float]] = defaultdict(list)  # the first team's, in each start's matches

    def add(self, match: LeagueMatch) -> None:
        first, second = (Appearance(match, match.names.index(name)) for name in self.teams)
        self.matches += 1
        leads = self._leads[match.start]
        leads.append(first.ending.value - second.ending.value)
        lead = sum(leads)
        if len(leads) == 2 and lead != 0:
            self.taken[0 if lead > 0 else 1] += 1

    @property
    def stronger(self) -> str | None:
        return self.teams[self.taken.index(max(self.taken))] if is_significant(*self.taken) else None

    def finding(self) -> str:
        verdict = f"{self.stronger} is stronger" if self.stronger else "No significant difference"
        taken = f"{self.teams[0]} took {self.taken[0]} and {self.teams[1]} took {self.taken[1]}"
        return f"{verdict} after {self.matches} matches. Of {len(self._leads)} starts, {taken}."
