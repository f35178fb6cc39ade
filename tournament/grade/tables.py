"""Marks as lines for the terminal, and as rows for a spreadsheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import fill

from tournament import course
from tournament.course.findings import Cost
from tournament.course.likeness import Content, Likeness
from tournament.grade.marks import Marksheet, OpponentMark
from tournament.league.spreadsheets import write_csv

_COLUMNS = 100


def opponent_line(mark: OpponentMark, is_estimate: bool) -> str:
    """An estimate is for all opponents together, so its lines have no points."""
    points = "" if is_estimate else f"{mark.points} / {course.POINTS}  "
    return f"{mark.opponent}: {points}{mark.line}"


def total_line(sheet: Marksheet) -> str:
    if sheet.total is None:
        return "no mark"
    if not sheet.is_uncertain:
        return f"total score {sheet.total} / {sheet.out_of}"
    lowest, highest = sheet.likely_totals()
    basis = f"{len(sheet.act_seconds)} of the {sheet.full_matches} matches" + (
        f", in {sheet.graphics}" if sheet.graphics else ""
    )
    return f"estimated score {sheet.total} / {sheet.out_of} (likely {lowest} to {highest}): an estimate from {basis}"


def submission_line(sheet: Marksheet) -> str:
    """With the first line of its dearest problem, unless that is only a note."""
    dearest = next((problem for problem in sheet.problems() if problem.cost is not Cost.NOTE), None)
    remark = sheet.no_mark or (dearest.text if dearest else "")
    if dearest and dearest.cost is Cost.BREAKS_RULE:
        remark = f"it breaks a written rule: {remark}"
    line = f"{sheet.name}: {total_line(sheet)}"
    return f"{line}\n{_indented(_first_line(remark))}" if remark else line


def _indented(text: str) -> str:
    return fill(text, _COLUMNS, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False)


def _first_line(text: str) -> str:
    return text.partition("\n")[0]


def write_marks(path: Path, sheets: Sequence[Marksheet], opponents: Sequence[str], alike: Sequence[Likeness]) -> None:
    """A submission without a mark has an empty cell, which a spreadsheet does not count as 0."""
    columns = [
        *("Submission", "Estimated mark" if sheets[0].is_estimate else "Mark", "Out of", "Type", "Graphics"),
        *(f"{figure} against {opponent}" for opponent in opponents for figure in ("Points", "Goals")),
        *("Most seconds of act in a match", "Matches over the time budget", "Problems"),
        *(f"Same {content.value} as" for content in Content),
    ]
    write_csv(path, columns, ([*_cells(sheet, len(opponents), alike)] for sheet in sheets))


def _cells(sheet: Marksheet, opponents: int, alike: Sequence[Likeness]) -> Iterator[object]:
    yield from (sheet.name, sheet.total, sheet.out_of, sheet.agent_type, sheet.graphics)
    marks = [] if sheet.message or sheet.no_mark else sheet.opponents
    for mark in marks:
        yield from (None if sheet.is_estimate else mark.points, None if mark.message else mark.goals)
    yield from [None, None] * (opponents - len(marks))
    yield round(max(sheet.act_seconds), 2) if sheet.act_seconds else None
    yield sum(mark.over_budget for mark in sheet.opponents)
    yield " | ".join(_first_line(str(problem)) for problem in (sheet.no_mark, *sheet.problems()) if problem)
    for content in Content:
        groups = (likeness.files for likeness in alike if likeness.content is content and sheet.name in likeness.files)
        yield "; ".join(dict.fromkeys(owner for group in groups for owner in group if owner != sheet.name))
