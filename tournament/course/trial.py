"""A short match from each side, as the course's grader would play it, and all that it shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tournament import course
from tournament.course.findings import Cost, Finding
from tournament.course.likeness import find_likenesses, holdings_of
from tournament.course.team import CourseTeam
from tournament.course.written_rules import projected_seconds
from tournament.engine.game import Controls
from tournament.entrants.sources import Source
from tournament.match.controllers import EngineAI
from tournament.match.loop import Step
from tournament.match.result import Forfeit
from tournament.match.rules import Rules


class Trial(NamedTuple):
    findings: Sequence[Finding]  # the dearest first
    agent_type: str = ""  # empty if it did not load
    match_seconds: float | None = None  # of `act`, projected for a whole match

    def found(self, *costs: Cost) -> bool:
        return any(finding.cost in costs for finding in self.findings)


class _Record:
    """What the agent did in one match."""

    def __init__(self) -> None:
        self.step_seconds: list[float] = []
        self.has_moved = False
        self._spent = 0.0

    def observe(self, side: int, step: Step) -> None:
        self.step_seconds.append(step.sides[side].act_seconds - self._spent)
        self._spent = step.sides[side].act_seconds
        self.has_moved |= any(controls != Controls() for controls in step.controls[side::2])


def try_out(source: Source, rules: Rules) -> Trial:
    """`source` is a folder or a zip. Raises `CannotTell` if we cannot play it as the grader would."""
    with CourseTeam(source) as team, EngineAI() as engine:
        try:
            agent_type = team.start()
        except Forfeit as failure:
            return Trial([Finding(Cost.FAILS, str(failure))])
        findings, records = [], (_Record(), _Record())
        for side, record in enumerate(records):
            played = team.play(engine, side, rules, [partial(record.observe, side)])
            findings += played.notes()
            if played.ours.forfeited:
                return Trial([Finding(Cost.FAILS, played.ours.message), *dict.fromkeys(findings)], agent_type)
        seconds = max(projected_seconds(record.step_seconds) for record in records)
        findings += [*team.findings(seconds), *_staff_parts(team.package, Path(source.where).parent)]
    if not any(record.has_moved for record in records):
        findings.append(Finding(Cost.NOTE, "its karts only coasted. Does act return its actions?"))
    return Trial(sorted(dict.fromkeys(findings), key=lambda finding: finding.cost.rank), agent_type, seconds)


def _staff_parts(package: Path, beside: Path) -> Iterator[Finding]:
    """We have no copy of the staff's agents, so this compares with those that the user keeps nearby."""
    nearby = (place / name for place in (Path.cwd(), beside) for name in course.STAFF_AGENTS)
    staff = {folder.name: holdings_of(folder) for folder in nearby if folder.is_dir() and not folder.samefile(package)}
    for likeness in find_likenesses({"yours": holdings_of(package), **staff}, ["yours"]) if staff else ():
        yield Finding(Cost.BREAKS_RULE, f"no part of a staff agent may be in a submission. {likeness}. Take it out.")
