"""Matches that are yet to be played."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tournament.entrants.sources import Source
from tournament.match.rules import Rules

Pairing = tuple[Source, Source]


class Fixture(NamedTuple):
    teams: Pairing  # red, blue
    rules: Rules
    start: int  # two matches of a pairing with the same number differ only in sides
    time_budgets: bool = False  # a team that thinks for longer than the course allows forfeits


def on_starts(
    pairings: Iterable[Pairing], starts: range, rules: Rules, seed: int, time_budgets: bool = False
) -> list[Fixture]:
    """Every pairing gets the same starts, each from both sides."""
    varied = {start: rules.varied(seed, start) for start in starts}
    return [
        Fixture(teams, varied[start], start, time_budgets)
        for first, second in pairings
        for start in starts
        for teams in ((first, second), (second, first))
    ]
