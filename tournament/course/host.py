"""What runs in a submission's process: it is loaded and called as the course's grader does, on Python 3.9 or later."""

from __future__ import annotations

import importlib
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from data.support import system
from tournament.course import advice
from tournament.course.imports import GraderImports
from tournament.course.libraries import LIBRARIES
from tournament.course.replies import Notices, Refusal, take_actions, take_kart_names
from tournament.course.stand_ins import NeedsTheKit
from tournament.course.watch import Watcher
from tournament.entrants.host import Host, Plan
from tournament.match.result import Forfeit, Status

_SHARED_STATES = (
    "its `act` changes the states that it is given. On the course's grader the blue team is then given the same "
    "dicts, so it plays differently than here. Change a copy."
)


def _positions(own: list[Any], opponents: list[Any], soccer: Any) -> object:
    """Enough of a state agent's arguments to notice that it has changed them."""
    try:
        karts = [player["kart"] for player in (*own, *opponents)]
        return [*soccer["ball"]["location"]], [[*kart["location"], *kart["front"], *kart["velocity"]] for kart in karts]
    except (KeyError, TypeError):
        return None


class Submission:
    """An agent in the grader's surroundings, with the calls of a team."""

    def __init__(self, package: Path) -> None:
        self._package, self._imports, self._watcher = package, GraderImports(package.parent), Watcher(package)
        self.notices: Notices = {}
        self.has_ended_the_grader = False
        self.cannot_tell = ""  # why we cannot play it as the grader would

    def load(self) -> None:
        sys.argv[:] = ["grader", self._package.name]
        if fault := advice.fault_of_name(self._package):
            raise Forfeit(Status.CRASHED, fault)
        with self._running():
            module = importlib.import_module(self._package.name)
            if not hasattr(module, "Team"):
                raise Forfeit(Status.CRASHED, advice.why_no_team(module, self._package))
            self._team = module.Team()
            if not hasattr(self._team, "agent_type"):
                raise Forfeit(Status.INVALID, "its Team has no agent_type. Set that to 'image' or 'state'.")
            declared = self._team.agent_type
            self.agent_type = next((name for name in ("image", "state") if declared == name), repr(declared))

    def new_match(self, side: int, karts: int) -> Any:
        self._is_red = side == 0
        with self._running():
            return self._team.new_match(side, karts)

    def act(self, *arguments: Any) -> Any:
        shares_states = self._is_red and self.agent_type != "image"  # red acts first there
        before = shares_states and _positions(*arguments)
        with self._running(), self._watcher.acting():
            reply = self._team.act(*arguments)
        if shares_states and _positions(*arguments) != before:
            self.notices["states"] = _SHARED_STATES
        return reply

    def evidence(self) -> tuple[Any, ...]:
        with self._imports:
            return tuple(self._watcher.evidence())

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            with self._imports:
                yield
        except NeedsTheKit as need:
            self.cannot_tell = f"it uses {need} in play, which only the course's own kit has. Play without it."
            raise Forfeit(Status.CRASHED, self.cannot_tell) from None
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            if isinstance(error, Forfeit) or system.is_out_of_resources(error):
                raise
            if isinstance(error, ModuleNotFoundError) and error.name in LIBRARIES:
                self.cannot_tell = f"it imports {error.name}, which the grader has and we lack. Install that here."
            self.has_ended_the_grader = not isinstance(error, Exception)
            raise Forfeit(Status.CRASHED, advice.explain(error, self._package)) from None


class FolderHost(Host):
    """The grader is started in the folder that holds the agent's."""

    reseeds = False  # or a seed that the agent sets for itself would be lost

    def working_directory(self, package: Path) -> Path:
        return package.parent

    def make_team(self, plan: Plan) -> Submission:
        assert plan.folder is not None
        # torch warns of TorchScript, which the course demands, and of our own calls on the agent's behalf.
        warnings.filterwarnings("ignore", module=r"torch\.jit\.|tournament\.course\.")
        os.chdir(self.working_directory(plan.folder))
        self._submission = Submission(plan.folder)
        self._submission.load()
        return self._submission

    def read_karts(self, reply: Any) -> list[str]:
        with _refusals_forfeit():
            return take_kart_names(reply, self._karts, self._submission.notices)

    def read_actions(self, reply: Any, notices: Notices) -> list[tuple[Any, ...]]:
        with _refusals_forfeit():
            actions = take_actions(reply, self._karts, self._submission.notices)
        notices.update(self._submission.notices)  # which keep their first wording from match to match
        return actions

    def after_failure(self) -> tuple[bool, str]:
        return self._submission.has_ended_the_grader, self._submission.cannot_tell

    def evidence(self) -> tuple[Any, ...]:
        return self._submission.evidence()


class ZipHost(FolderHost):
    """The grader unpacks a zip in a temporary folder, and stays where it was."""

    def working_directory(self, package: Path) -> Path:
        elsewhere = package.parent.with_name("grader")
        elsewhere.mkdir()
        return elsewhere


@contextmanager
def _refusals_forfeit() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Forfeit(Status.INVALID, str(refusal)) from None
