"""Play the course's schedule with one `Team` object, and fill in a marksheet match by match."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from data.support.system import NeedsNewProcess
from tournament import course
from tournament.course.findings import CannotTell, Cost, Finding
from tournament.course.team import CourseTeam, Played
from tournament.engine.game import default_graphics, running_graphics
from tournament.entrants.fingerprints import Fingerprint
from tournament.entrants.remote import EngineTeam, RemoteTeam, controller_for
from tournament.entrants.sources import Kind, Source
from tournament.grade.marks import Marksheet, OpponentMark
from tournament.grade.pace import Pace
from tournament.match.result import Forfeit
from tournament.match.rules import Rules
from tournament.replay.clips import ClipRecorder
from tournament.replay.packing import pack

_FULL_SCHEDULE = [(side, puck) for side in (0, 1) for puck in course.PUCK_STARTS]
_RESUMED = "it was resumed with a new Team object, where the course keeps one. If it keeps state, grade it --again."
Opponent = RemoteTeam | EngineTeam


class Task(NamedTuple):
    agent: Source  # a folder or a zip
    opponents: tuple[Source, ...]
    rules: Rules  # with the graphics that were asked for, if any
    is_quick: bool = False

    @property
    def teams(self) -> tuple[Source, ...]:
        return self.agent, *self.opponents

    def graphics(self) -> str:
        return self.rules.graphics or (default_graphics() if self.is_quick else "hd")

    def schedule(self, opponent: int, agent_type: str) -> list[tuple[int, tuple[float, float]]]:
        """The agent's side and the puck's start in each match against this opponent."""
        if not self.is_quick:
            return _FULL_SCHEDULE
        puck = course.PUCK_STARTS[opponent % len(course.PUCK_STARTS)]
        return [(opponent % 2, puck)] if agent_type == "image" else [(0, puck), (1, puck)]


class WorstMatch(NamedTuple):
    opponent: str
    score: tuple[int, int]  # a failed match counts as 0:3
    clip: str  # packed, in base 64


@dataclass
class Grading:
    """A marksheet, with all that is needed to go on with it or to know that it still holds."""

    sheet: Marksheet
    is_finished: bool = False
    worst: WorstMatch | None = None
    rendered_in: str | None = None  # which may be for an opponent's sake
    # Each time that the teams were loaded gives one of the agent, then one of each opponent.
    fingerprints: list[list[Fingerprint]] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        fingerprints = [[each.to_json() for each in sitting] for sitting in self.fingerprints]
        return {**vars(self), "sheet": self.sheet.to_json(), "fingerprints": fingerprints}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Grading:
        sheet, worst = Marksheet.from_json(stored["sheet"]), stored["worst"] and WorstMatch(*stored["worst"])
        fingerprints = [[*map(Fingerprint.from_json, sitting)] for sitting in stored["fingerprints"]]
        return cls(sheet, stored["is_finished"], worst, stored["rendered_in"], fingerprints)


def new_grading(task: Task) -> Grading:
    return Grading(Marksheet(task.agent.name, course.POINTS * len(task.opponents), task.is_quick))


def play_schedule(task: Task, grading: Grading, tell: Callable[[str], None]) -> Iterator[None]:
    """Plays what `grading` lacks, and yields whenever that has grown. `tell` hears how long it will take."""
    sheet = grading.sheet
    with ExitStack() as stack:
        team = stack.enter_context(CourseTeam(task.agent, quiet=True))
        try:
            sheet.agent_type = team.start()
            opponents = [stack.enter_context(_load_opponent(source)) for source in task.opponents]
            yield from _Sitting(task, grading, team, opponents, tell).play()
        except Forfeit as failure:
            sheet.message = str(failure)
        except CannotTell as reason:
            sheet.no_mark = str(reason)
    grading.is_finished = True
    yield


def _load_opponent(source: Source) -> Opponent:
    """As the grader loads it if that works, so that its replies reach the engine as they would there."""
    if source.kind in (Kind.FOLDER, Kind.ZIP):
        with suppress(Forfeit, CannotTell), ExitStack() as stack:
            strict = stack.enter_context(CourseTeam(source, quiet=True))
            strict.start()
            stack.pop_all()
            return strict
    lenient = controller_for(source, quiet=True)
    try:
        if isinstance(lenient, RemoteTeam):
            lenient.load()()
    except Forfeit as failure:
        lenient.close()
        raise _unfair(source.name, str(failure)) from None
    return lenient


def _unfair(opponent: str, message: str) -> CannotTell:
    return CannotTell(f"The opponent {opponent} failed, so there can be no fair mark: {message}")


class _Sitting:
    """The matches that one `Team` object plays."""

    def __init__(
        self, task: Task, grading: Grading, team: CourseTeam, opponents: list[Opponent], tell: Callable[[str], None]
    ) -> None:
        self._task, self._grading, self._team, self._opponents = task, grading, team, opponents
        self._sheet = sheet = grading.sheet
        needs_frames = any(getattr(each, "agent_type", None) == "image" for each in (team, *opponents))
        grading.rendered_in = task.graphics() if needs_frames else None
        sheet.graphics = grading.rendered_in if sheet.agent_type == "image" else None
        if running_graphics() not in (None, grading.rendered_in):
            raise NeedsNewProcess("Matches without frames are many times quicker in an engine without graphics.")
        if sheet.opponents:
            sheet.add_findings([Finding(Cost.NOTE, _RESUMED)])
        self._matches_each = len(task.schedule(0, sheet.agent_type))
        self._pace = Pace(sheet.name, self._matches_left() * task.rules.steps, grading.rendered_in, task.is_quick, tell)

    def _matches_left(self) -> int:
        marks = self._sheet.opponents
        over = sum(self._matches_each if mark.message else len(mark.scores) for mark in marks)
        return self._matches_each * len(self._opponents) - over

    def play(self) -> Iterator[None]:
        sheet = self._sheet
        fingerprints = [each.fingerprint() for each in (self._team, *self._opponents)]
        self._grading.fingerprints.append(fingerprints)
        for number, opponent in enumerate(self._opponents):
            if number == len(sheet.opponents):
                sheet.opponents.append(OpponentMark(opponent.name))
            mark = sheet.opponents[number]
            for side, puck in self._task.schedule(number, sheet.agent_type)[len(mark.scores) :]:
                if mark.message:  # the grader gives up on this opponent
                    break
                played = self._play_match(opponent, side, puck)
                fingerprints[0], fingerprints[number + 1] = self._team.fingerprint(), opponent.fingerprint()
                self._enter(played, mark)
                if sheet.message:
                    return
                if not self._matches_left() and sheet.act_seconds:
                    sheet.add_findings(self._team.findings(max(sheet.act_seconds)))
                yield

    def _play_match(self, opponent: Opponent, side: int, puck: tuple[float, float]) -> Played:
        rules = self._task.rules._replace(puck=puck, graphics=self._grading.rendered_in)
        recorder = ClipRecorder()
        # The engine keeps its first graphics for good, so it must start with them if a later opponent needs frames.
        cameras = [side] if rules.graphics and running_graphics() is None else []
        played = self._team.play(opponent, side, rules, [recorder], self._pace.tick, cameras)
        if played.theirs.forfeited and not played.ours.forfeited:
            raise _unfair(opponent.name, played.theirs.message)
        worst = self._grading.worst
        if worst is None or _lead(played.score) < _lead(worst.score):
            remark = f"{self._team.name} failed at this point." if played.ours.forfeited else ""
            if clip := recorder.clip(remark):
                self._grading.worst = WorstMatch(opponent.name, played.score, base64.b64encode(pack(clip)).decode())
        return played

    def _enter(self, played: Played, mark: OpponentMark) -> None:
        self._sheet.add_findings(played.notes())
        if played.ours.forfeited:
            mark.message = played.ours.message
            self._sheet.message = mark.message if played.ends_the_grader else ""
            return
        mark.scores.append(played.score)
        mark.act_seconds.append(played.ours.act_seconds)
        mark.over_budget += played.ours.act_seconds >= course.match_budget(self._sheet.agent_type)


def _lead(score: tuple[int, int]) -> int:
    return score[0] - score[1]
