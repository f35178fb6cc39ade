"""A league's summary as a terminal table, CSV files and one web page. Team names stay text in all of them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from data.storage.files import atomic_write

_HEADINGS = ("Team", "Rating", "W", "D", "L", "Win rate", "Scored", "Conceded", "Per 1,200 steps", "Forfeits won, lost")
_PROBLEM_COLUMNS = ("team", "matches", "message")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_STYLE = """body { font: 15px system-ui, sans-serif; margin: 2em; }
table { border-collapse: collapse; margin-bottom: 1em; }
td, th { padding: .3em .7em; border-bottom: 1px solid #ddd; text-align: right; white-space: pre-wrap; }
td:first-child, th:first-child, .wide td, .wide th { text-align: left; }"""


def interval(estimate: dict[str, float] | None, form: str) -> str:
    return (
        "-"
        if estimate is None
        else f"{estimate['value']:{form}} ({estimate['low']:{form}} to {estimate['high']:{form}})"
    )


def _standing(row: dict[str, Any]) -> list[str]:
    goals = [interval(row[key], ".2f") for key in ("scored", "conceded", "scored_per_1200")]
    record = [str(row[key]) for key in ("wins", "draws", "losses")]
    return [
        row["name"],
        interval(row["rating"], ".0f"),
        *record,
        interval(row["win_rate"], ".0%"),
        *goals,
        "{wins_by_forfeit}, {forfeits}".format(**row),
    ]


def print_table(summary: dict[str, Any]) -> None:
    table = Table(*_HEADINGS, box=None)
    for row in summary["standings"]:
        table.add_row(*map(Text, _standing(row)))
    console = Console()
    console.width = console.width if console.is_terminal else 1000
    console.print(table)


def _flatten(row: dict[str, Any]) -> dict[str, Any]:
    flat = {}
    for key, value in row.items():
        if key == "statistics":
            flat.update(value)
        elif value is None or isinstance(value, dict):
            flat.update(
                {
                    f"{key}{suffix}": value and value[part]
                    for suffix, part in (("", "value"), ("_low", "low"), ("_high", "high"))
                }
            )
        else:
            flat[key] = value
    return flat


def _match(result: dict[str, Any]) -> dict[str, Any]:
    red, blue = result["teams"]
    keys = ("red", "blue", "red_goals", "blue_goals", "steps", "red_status", "blue_status", "puck_x", "puck_z")
    start = (round(metres, 3) for metres in result["puck"])
    return dict(
        zip(keys, (red["name"], blue["name"], *result["score"], result["steps"], red["status"], blue["status"], *start))
    )


def _write_csv(path: Path, rows: Sequence[dict[str, Any]], columns: Sequence[str] = ()) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns or rows[0])
    for row in rows:  # the apostrophe stops a spreadsheet from running a name as a formula
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
            for cell in row.values()
        )
    with atomic_write(path) as file:
        file.write(text.getvalue().encode("utf-8-sig", "replace"))


def _cells(values: Iterable[Any], tag: str = "td") -> str:
    shown = ("-" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value) for value in values)
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in shown)


def _section(title: str, note: str, headings: Iterable[Any], rows: Iterable[str], kind: str = "") -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in (_cells(headings, "th"), *rows))
    return f'<h2>{title}</h2><p>{note}</p><table class="{kind}">{body}</table>'


def _page(summary: dict[str, Any]) -> str:
    table, similarity, matches = summary["standings"], summary["similarity"], [*map(_match, summary["matches"])]
    shades = (
        _cells([f"{number}. {name}"])
        + "".join(
            f'<td style="background: hsl({25 if value > 0 else 215} 85% {100 - 35 * abs(value):.0f}%)">{value:.2f}</td>'
            for value in row
        )
        for number, (name, row) in enumerate(zip(similarity["teams"], similarity["cosine"]), 1)
    )
    problems = [_cells(problem.values()) for problem in summary["problems"]]
    settings = ", ".join(f"{name} {value}" for name, value in summary.get("settings", {}).items() if value is not None)
    sections = (
        _section(
            "Standings",
            "Goals are per match, without forfeits. Intervals are 95%.",
            _HEADINGS,
            (_cells(_standing(row)) for row in table),
        ),
        _section(
            "Statistics",
            "Touches, shots and own goals are per match; act_ms is per step; the rest are shares. "
            "The engine's AI reports no actions.",
            ["Team", *table[0]["statistics"]],
            (_cells([row["name"], *row["statistics"].values()]) for row in table),
        ),
        _section(
            "Playing styles",
            "Cosine similarity of those statistics, each standardised over the teams.",
            ["", *range(1, len(similarity["teams"]) + 1)],
            shades,
        ),
        _section("Problems", "Forfeits and notices.", _PROBLEM_COLUMNS, problems, "wide") if problems else "",
        _section(
            "Matches",
            "Each start is played from both sides.",
            matches[0],
            (_cells(match.values()) for match in matches),
        ),
    )
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>League</title><style>{_STYLE}</style>'
    return f"{head}<h1>League</h1><p>{settings}</p>{''.join(sections)}"


def write_reports(summary: dict[str, Any], folder: Path) -> None:
    _write_csv(folder / "standings.csv", [*map(_flatten, summary["standings"])])
    _write_csv(folder / "matches.csv", [*map(_match, summary["matches"])])
    _write_csv(folder / "problems.csv", summary["problems"], _PROBLEM_COLUMNS)
    with atomic_write(folder / "report.html") as file:
        file.write(_page(summary).encode(errors="replace"))
