"""The match's controller for a team in another process."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.engine.states import Snapshot
from tournament.entrants.sources import Source
from tournament.match.controllers import Controller, EngineAI, Entry, Reply, Seat
from tournament.match.result import Forfeit, Status
from tournament.processes.child import Child

LOAD_SECONDS = 60.0


class RemoteTeam(Controller):
    """The process starts on first use and is kept from match to match. After `close` the next use gets a new one."""

    _child: Child

    def __init__(self, source: Source, quiet: bool = False) -> None:
        self.name, self.source, self._quiet = source.name, source, quiet
        self.agent_type: str | None = None
        self._owned = ExitStack()
        self._folder: Path | None = None

    def unpack(self) -> None:
        """Raises a UserError for a folder or zip that holds no agent."""
        if self._folder is None and self.source.kind in ("folder", "zip"):
            scratch = self._owned.enter_context(TemporaryDirectory(prefix="stk-hockey-"))
            self._folder = self.source.package(Path(scratch))

    def load(self) -> Callable[[], str]:
        """Returns a function that waits for the team's `agent_type`."""
        if self.agent_type is None:
            try:
                self.unpack()
            except (UserError, OSError) as error:
                raise Forfeit(Status.CRASHED, str(error)) from None
            self._child = self._owned.enter_context(closing(Child("tournament.entrants.host", "Host", self._quiet)))
            self._child.ask("load", (self.source, self._folder), LOAD_SECONDS)

        def wait() -> str:
            self.agent_type = self.agent_type or self._answer()
            return self.agent_type

        return wait

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        loaded, self._act_timeout = self.load(), seat.rules.act_timeout

        def wait() -> Entry:
            wants_images = loaded() == "image"
            self._child.ask("new_match", (seat.side, seat.rules.team_size, seat.wants_notes), 3 * self._act_timeout)
            return Entry(self._answer(), wants_images)

        return wait

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        self._child.ask("act", (tuple(snapshot), images), self._act_timeout)
        return self._reply

    def _reply(self) -> Reply:
        actions, seconds, notices, notes = self._answer()
        return Reply([*map(Controls._make, actions)], seconds, notices, notes)

    def _answer(self) -> Any:
        try:
            return self._child.answer()
        except Forfeit as forfeit:
            if self._folder is None or self.source.kind != "zip":
                raise
            # A zip is unpacked somewhere new each time, which would make one fault look like many.
            raise Forfeit(forfeit.status, str(forfeit).replace(f"{self._folder.parent}/", "")) from None

    def close(self) -> None:
        self._owned.close()
        self.agent_type = self._folder = None


def controller_for(source: Source, quiet: bool = False) -> Controller:
    return EngineAI(source.name) if source.kind == "ai" else RemoteTeam(source, quiet)


def agent_type_of(source: Source) -> str:
    """Loads the team to ask it. One that fails to load is an error."""
    if source.kind == "ai":
        return "state"
    with RemoteTeam(source) as team:
        try:
            return team.load()()
        except Forfeit as forfeit:
            raise UserError(f"{source.name} does not load: {forfeit}") from None
