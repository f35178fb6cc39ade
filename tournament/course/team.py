"""The match's controller for a submission, which is loaded and called as by the course's grader."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from data.support import commands
from data.support.errors import UserError
from tournament import course
from tournament.course import unzipping, written_rules
from tournament.course.findings import CannotTell, Cost, Finding
from tournament.course.watch import Evidence
from tournament.engine.game import GRAPHICS
from tournament.entrants.remote import LOAD_SECONDS, RemoteTeam
from tournament.entrants.sources import Kind, Source
from tournament.match.controllers import Controller
from tournament.match.loop import Match, Observer
from tournament.match.result import Forfeit, Status, TeamResult
from tournament.match.rules import Rules

# The grader waits for any call, however slow. This is twice what an image agent may use in a whole match.
HANG_SECONDS = 2 * course.match_budget("image")


def add_options(parser: argparse.ArgumentParser, graphics_default: str) -> None:
    parser.add_argument("--graphics", choices=GRAPHICS, help=f"for an image agent; default: {graphics_default}")
    parser.add_argument(
        "--act_timeout",
        type=commands.number(float, 0.001, 86400),
        default=HANG_SECONDS,
        metavar="S",
        help="one act that takes longer counts as hanging the grader",
    )


class Played(NamedTuple):
    """A match, from the submission's side."""

    score: tuple[int, int]  # its goals, then its opponent's
    ours: TeamResult
    theirs: TeamResult
    ends_the_grader: bool  # it exited, died or hung, so no total would be printed

    def notes(self) -> list[Finding]:
        return [Finding(Cost.NOTE, notice) for notice in self.ours.notices]


class CourseTeam(RemoteTeam):
    """Use it in a `with` block, which is the life of its one `Team` object. `source` is a folder or a zip."""

    package: Path

    def __init__(self, source: Source, quiet: bool = False) -> None:
        super().__init__(source, quiet)
        self.host = "tournament.course.host", "ZipHost" if source.kind is Kind.ZIP else "FolderHost"

    def _prepare(self, scratch: Path) -> Path:
        if self.source.kind is Kind.ZIP:
            self.package = unzipping.unzip(Path(self.source.where), scratch / "unpacked")
            return self.package
        try:
            self.package = self.source.package(scratch)
        except UserError as error:
            raise Forfeit(Status.CRASHED, str(error)) from None
        return self.package

    def _python(self) -> str | None:
        """The grader takes no notice of an environment that the package asks for."""
        return self.source.python

    def close(self) -> None:
        """A match closes a team that fails. But the grader goes on to its next opponent with the same object."""

    def __exit__(self, *_: object) -> None:
        super().close()

    def start(self) -> str:
        """Load it, and return its type. Raises a `Forfeit` where the grader would give 0."""
        self.unpack()
        wait = self.load()
        try:
            self._type = wait()
        except Forfeit as failure:
            self._has_ended_the_grader(failure.status)
            raise
        return self._type

    def play(
        self,
        opponent: Controller,
        side: int,
        rules: Rules,
        observers: Sequence[Observer] = (),
        tick: Callable[[float], None] | None = None,
        cameras: Collection[int] = (),
    ) -> Played:
        """One match after `start`. The submission's type sets the time budget of both teams."""
        red, blue = (opponent, self) if side else (self, opponent)
        match = Match.between(red, blue, rules._replace(time_budget=course.match_budget(self._type)))
        result = match.play(observers, tick=tick, cameras=cameras, keep_graphics=True)
        ours, theirs = result.teams[side], result.teams[1 - side]
        ends_the_grader = ours.forfeited and self._has_ended_the_grader(ours.status)
        return Played((result.score[side], result.score[1 - side]), ours, theirs, ends_the_grader)

    def _has_ended_the_grader(self, status: Status) -> bool:
        """After a failure. Raises `CannotTell` if the failure was ours."""
        if status is Status.TIMED_OUT:
            return True
        try:
            self._child.ask("after_failure", (), LOAD_SECONDS)
            has_ended, cannot_tell = self._answer()
        except Forfeit:  # its process is gone
            return True
        if cannot_tell:
            raise CannotTell(f"{self.name} cannot be played here as on the grader: {cannot_tell}")
        return bool(has_ended)

    def findings(self, match_seconds: float) -> list[Finding]:
        """What its play so far shows, once it has finished a match. `match_seconds` is its time in `act`."""
        self._child.ask("evidence", (), LOAD_SECONDS)
        try:
            evidence = Evidence(*self._answer())
        except Forfeit as failure:  # the grader makes no such call, so this must not cost the mark
            return [Finding(Cost.NOTE, f"the written rules could not be tested: {failure}")]
        findings = [
            *written_rules.findings_from(evidence, self._type, self.package),
            *written_rules.findings_about_time(match_seconds, self._type, evidence),
        ]
        if self.source.kind is Kind.ZIP:
            findings += unzipping.findings_about(Path(self.source.where), self.package)
        return findings
