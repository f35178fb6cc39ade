"""What runs in a team's own process. It loads the team, and answers with plain data only."""

from __future__ import annotations

import importlib
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data.support import system
from tournament.course.replies import Refusal, take_actions, take_kart_names, what_the_course_would_do
from tournament.engine.states import Snapshot
from tournament.entrants.actions import InvalidReply, read_actions, read_kart_names
from tournament.entrants.hosting import devices, packages
from tournament.entrants.hosting.advice import advice_on
from tournament.entrants.hosting.imports import when_imported
from tournament.entrants.hosting.older import HockeyPlayers, team_of
from tournament.entrants.hosting.seeds import Seeds
from tournament.entrants.hosting.watching import Watcher

Notices = dict[str, str]  # sentences by topic, so that each is said once


class Plan(NamedTuple):
    """Where a team's code is: in the package `folder`, or else in the importable `module`."""

    folder: Path | None
    module: str
    shipped_class: str = ""
    arguments: tuple[Any, ...] = ()
    options: tuple[tuple[str, Any], ...] = ()


class Host:
    """It is lenient. A subclass can be strict by overriding `make_team`, `read_karts` and `read_actions`."""

    reseeds = True  # before each match, as well as before the team is loaded

    def load(self, folder: str | None, rest_of_plan: tuple[Any, ...], seed: int) -> str:
        plan = Plan(Path(folder) if folder else None, *rest_of_plan)
        self._clock, self._seeds, self._watcher = system.own_clock(), Seeds(seed), Watcher(plan.folder)
        self._notices: Notices = {}
        warnings.filterwarnings("ignore", module=take_actions.__module__)  # torch's, about how we read a tensor
        warnings.filterwarnings("ignore", module=r"torch\.jit\.")  # that TorchScript is outdated; the course demands it
        self._is_judged = not plan.shipped_class
        with self._running_its_code():
            self._team = self.make_team(plan)
        return str(self._team.agent_type)

    def make_team(self, plan: Plan) -> Any:
        if plan.shipped_class:
            team_class = getattr(importlib.import_module(plan.module), plan.shipped_class)
            return team_class(*plan.arguments, **dict(plan.options))
        when_imported("torch", devices.make_lenient)
        if plan.folder:
            self._watcher.check_read = packages.guard_against_twins(plan.folder)
        package: Any = packages.import_folder(plan.folder) if plan.folder else importlib.import_module(plan.module)
        team = team_of(package)
        if isinstance(team, HockeyPlayers):
            self._notices["protocol"] = "it has the HockeyPlayer of 2019 and 2020, and today's grader needs a Team"
            self._is_judged = False
        if getattr(team, "agent_type", None) not in ("image", "state"):
            raise InvalidReply("Team.agent_type must be 'image' or 'state'")
        return team

    def read_karts(self, reply: Any) -> list[str]:
        names = read_kart_names(reply, self._karts)
        if self._is_judged:
            self._notices.update(what_the_course_would_do(take_kart_names, reply, self._karts))
        return names

    def read_actions(self, reply: Any, notices: Notices) -> list[tuple[Any, ...]]:
        objections: Notices = {}
        try:  # nearly every reply is one that the course takes as it is
            controls = take_actions(reply, self._karts, objections)
            if not objections:
                return controls
        except Refusal:
            pass
        controls = read_actions(reply, self._karts, notices)
        if self._is_judged:
            for topic, sentence in what_the_course_would_do(take_actions, reply, self._karts).items():
                notices[topic] = f"{notices[topic]} {sentence}" if topic in notices else sentence
        return controls

    def new_match(self, side: int, karts: int, wants_notes: bool, seed: int) -> tuple[list[str], Notices]:
        self._side, self._karts = side, karts
        self._wants_notes = wants_notes and callable(getattr(self._team, "notes", None))
        if self.reseeds:
            self._seeds.reseed(seed)
        with self._running_its_code():
            return self.read_karts(self._team.new_match(side, karts)), self._notices

    def act(self, packed: tuple[Any, ...], frames: list[tuple[Any, ...]] | None) -> tuple[Any, ...]:
        snapshot = Snapshot(*packed)
        own = snapshot.team_state(self._side)
        if frames is None:
            rest: tuple[Any, ...] = snapshot.team_state(1 - self._side), snapshot.soccer_state()
        else:
            rest = ([np.ndarray(shape, np.uint8, bytearray(pixels)) for shape, pixels in frames],)
        notices: Notices = {}
        started = self._clock()
        try:
            reply = self._team.act(own, *rest)
        except BaseException:
            with self._running_its_code():  # entered only now, because it costs more than a simple `act`
                raise
        seconds = self._clock() - started
        self._watcher.note_modules()
        return self.read_actions(reply, notices), seconds, notices, self._notes(notices)

    @contextmanager
    def _running_its_code(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, ImportError) and error.name:
                self._watcher.note_missing(error.name)
            vars(error)["advice"] = self.advice_on(error)
            raise
        finally:
            self._watcher.note_modules()

    def advice_on(self, error: Exception) -> str:
        return advice_on(error)

    def _notes(self, notices: Notices) -> Any:
        """Notes only decorate replays, so bad ones must not change a result."""
        if not self._wants_notes:
            return None
        try:
            return json.loads(json.dumps(self._team.notes(), default=lambda array: array.tolist()))
        except Exception as error:
            notices["notes"] = f"notes() failed and was ignored: {error!r}"
            return None
