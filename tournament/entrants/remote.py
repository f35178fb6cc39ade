"""The match's controller for a team in another process."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from data.support import system
from data.support.errors import MachineFault, UserError
from data.support.names import without_local_paths
from tournament.engine.game import Controls
from tournament.engine.states import Snapshot
from tournament.entrants import environments
from tournament.entrants.fingerprints import Fingerprint, Use, Witness
from tournament.entrants.sources import PROJECT_ROOT, Kind, Source
from tournament.match.controllers import Controller, EngineAI, Entry, Reply, Seat
from tournament.match.result import Forfeit, Status
from tournament.processes.child import Child, too_slow

LOAD_SECONDS = 60.0
NEW_MATCH_ACTS = 3  # `new_match` may take as long as this many calls of `act`


def seed_for(seat: Seat) -> int:
    """Of a team's random numbers. The same match has the same seeds, and its two sides have different ones."""
    return zlib.crc32(f"{seat.rules.item_seed} {seat.side}".encode())


class RemoteTeam(Controller):
    """The process starts on first use and is kept from match to match. After `close` the next use gets a new one.

    With `forked`, it is copied from a process that has the team's libraries loaded, which pays from the second time.
    """

    host = ("tournament.entrants.host", "Host")
    _child: Child

    def __init__(self, source: Source, quiet: bool = False, forked: bool = False) -> None:
        self.name, self.source, self._quiet, self._forked = source.name, source, quiet, forked
        self.agent_type: str | None = None
        self._owned = ExitStack()
        self._is_unpacked = False
        self._folder: Path | None = None
        self._scratch: Path | None = None
        self._witness: Witness | None = None
        self._reports: list[Any] = []

    def unpack(self) -> None:
        """Raises a UserError for a folder or zip that holds no agent."""
        if self._is_unpacked:
            return
        self._witness, self._reports = Witness(self.source), []
        if self.source.kind is Kind.ZIP:
            try:
                scratch = TemporaryDirectory(prefix="stk-hockey-", ignore_cleanup_errors=True)
            except OSError as error:
                raise MachineFault(f"there is no room to unpack {self.name}: {error}") from None
            self._scratch = Path(self._owned.enter_context(scratch)).resolve()
        self._folder, self._is_unpacked = self._prepare(self._scratch), True

    def _prepare(self, scratch: Any) -> Path | None:
        """The team's package, if it is given by its path. Only a zip has a `scratch` folder."""
        return self.source.package(scratch) if self.source.kind in (Kind.FOLDER, Kind.ZIP) else None

    def _python(self) -> str | None:
        named = environments.environment_named_in(self._folder) if self._folder else None
        if self._folder and not self.source.python:
            self._note(Use.READ, self._folder / environments.ENVIRONMENT_FILE)
        if self.source.python or named is None:
            return self.source.python
        self._note(Use.SOUGHT, named)
        for libraries in system.library_folders_in(named):  # a forfeit for want of NumPy lapses when that is installed
            self._note(Use.SOUGHT, libraries / "numpy")
        return environments.find_python(named)

    def _note(self, use: Use, path: Path) -> None:
        self._reports.append((use.value, str(path), system.change_signature(str(path))))

    def _start(self, seed: int) -> None:
        try:
            self.unpack()
            python = self._python()
        except (UserError, OSError) as error:
            if system.is_out_of_resources(error):
                raise MachineFault(f"{self.name} could not be read: {error}") from None
            raise Forfeit(Status.CRASHED, self._shareable(str(error))) from None
        source, shipped = self.source, self.source.shipped
        libraries = environments.slow_libraries_of(self._folder or source.code()) if self._forked else None
        self._child = self._owned.enter_context(closing(Child(*self.host, self._quiet, libraries, python)))
        self._child.reports = self._reports
        plan = (
            (f"agents.teams.{shipped.module}", shipped.team, shipped.arguments, source.options)
            if shipped
            else (source.where,)
        )
        self._child.ask("load", (self._folder and str(self._folder), plan, seed), LOAD_SECONDS)

    def load(self, seed: int = 0) -> Callable[[], str]:
        """Returns a function that waits for the team's `agent_type`."""
        if self.agent_type is None:
            self._start(seed)

        def wait() -> str:
            self.agent_type = self.agent_type or self._answer()
            return self.agent_type

        return wait

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        loaded, self._act_timeout = self.load(seed_for(seat)), seat.rules.act_timeout

        def wait() -> Entry:
            wants_images = loaded() == "image"
            arguments = seat.side, seat.rules.team_size, seat.wants_notes, seed_for(seat)
            self._child.ask("new_match", arguments, NEW_MATCH_ACTS * self._act_timeout)
            karts, notices = self._answer()
            return Entry(karts, wants_images, notices)

        return wait

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        # Arrays go as bytes, because the team's NumPy may not be able to unpickle ours.
        frames = None if images is None else [(image.shape, image.tobytes()) for image in images]
        self._child.ask("act", (tuple(snapshot), frames), self._act_timeout)
        return self._reply

    def _reply(self) -> Reply:
        actions, seconds, notices, notes = self._answer()
        if seconds > self._act_timeout:  # it answered while we were still waiting for the other team
            raise too_slow("act", self._act_timeout)
        notices = notices and {topic: self._shareable(notice) for topic, notice in notices.items()}
        return Reply([*map(Controls._make, actions)], seconds, notices, notes)

    def _answer(self) -> Any:
        try:
            return self._child.answer()
        except Forfeit as forfeit:
            raise Forfeit(forfeit.status, self._shareable(str(forfeit))) from None
        except MachineFault as fault:
            self.close()
            raise MachineFault(f"{self.name} could not play: {self._shareable(str(fault))}") from None

    def _shareable(self, message: str) -> str:
        """A zip is unpacked somewhere new each time, so its paths would also make one fault look like many."""
        nearest = [path.parent for path in (self._folder, *self.source.inputs()) if path]
        return without_local_paths(message, *nearest, Path.cwd(), PROJECT_ROOT)

    def files_read(self) -> list[Path]:
        return [Path(path) for use, path, signature in self._reports if use == Use.READ and signature]

    def fingerprint(self) -> Fingerprint:
        """Of all that it has read since it was last loaded. This still works after `close`."""
        return (self._witness or Witness(self.source)).fingerprint(self._reports, self._scratch)

    def close(self) -> None:
        self.agent_type, self._is_unpacked = None, False
        self._owned.close()


class EngineTeam(EngineAI):
    def __init__(self, source: Source) -> None:
        super().__init__(source.name)
        self.source = source

    def fingerprint(self) -> Fingerprint:
        return Witness(self.source).fingerprint()


def controller_for(source: Source, quiet: bool = False, forked: bool = False) -> RemoteTeam | EngineTeam:
    return EngineTeam(source) if source.kind is Kind.AI else RemoteTeam(source, quiet, forked)


def agent_type_of(source: Source) -> str:
    """Loads the team to ask it. One that fails to load is an error."""
    if source.kind is Kind.AI:
        return "state"
    with RemoteTeam(source, quiet=True) as team:
        try:
            return team.load()()
        except Forfeit as forfeit:
            raise UserError(f"{source.name} does not load: {forfeit}") from None
