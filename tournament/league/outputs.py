"""The files that a league leaves in its folder."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path

from tournament.league import replays, store
from tournament.league.plans import League
from tournament.league.records import LeagueMatch
from tournament.league.rematch import Rematches
from tournament.league.report.page import write_page
from tournament.league.spreadsheets import write_csv
from tournament.league.standings import Problem, Standing, problems_of
from tournament.league.statistics import Estimate

REPORT = "report.html"
FILES = (REPORT, "standings.csv", "matches.csv", "problems.csv", store.FILE_NAME, replays.INDEX)
_MATCH_COLUMNS = (
    *("red", "blue", "red_goals", "blue_goals", "steps", "red_status", "blue_status"),
    *("puck_x", "puck_z", "item_seed", "stage", "replay", "command"),
)


def _standing_cells(standing: Standing) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name in (field.name for field in fields(standing)):
        value = getattr(standing, name)
        if name == "statistics":
            cells |= value._asdict()
        elif value is None or isinstance(value, Estimate):
            cells |= zip((name, f"{name}_low", f"{name}_high"), value or (None, None, None))
        else:
            cells[name] = value
    return cells


def _match_cells(match: LeagueMatch, command: str | None) -> list[object]:
    result = match.result
    outcome = [*match.names, *result.score, result.steps, *(team.status.value for team in result.teams)]
    return [*outcome, *match.puck, match.item_seed, match.stage.value, match.replay, command]


def write_reports(league: League, folder: Path) -> None:
    standings, rematches = [_standing_cells(row) for row in league.standings], Rematches(league)
    matches = (_match_cells(match, rematches.command(match)) for match in league.matches)
    write_csv(folder / "standings.csv", list(standings[0]), (row.values() for row in standings))
    write_csv(folder / "matches.csv", _MATCH_COLUMNS, matches)
    write_csv(folder / "problems.csv", Problem._fields, problems_of(league.matches))
    replays.write_index(folder, (row.name for row in league.standings), league.matches)
    write_page(league, folder / REPORT)
