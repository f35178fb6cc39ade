"""Reports from JSON, for `tournament.selfplay.choose` and `tournament.papers`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from tournament.league import outputs, terminal
from tournament.league.plans import League
from tournament.league.standings import standings_of
from tournament.league.statistics import Estimate


def interval(estimate: dict[str, float] | None, form: str) -> str:
    return "-" if estimate is None else format(Estimate(**estimate), form)


def print_table(summary: dict[str, Any]) -> None:
    terminal.print_table(row["standing"] for row in summary["standings"])


def write_reports(summary: dict[str, Any], folder: Path) -> None:
    outputs.write_reports(League(None, [], summary["matches"], standings_of(summary["matches"])), folder)
