"""The match's handle on a team in another process."""

from __future__ import annotations

from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from data.errors import UserError
from tournament.child import Child, ChildFailure
from tournament.teams.sources import Source

LOAD_SECONDS = 60.0


class RemoteTeam:
    """The process starts on first use and is kept from match to match. After `close` the next use gets a new one."""

    child: Child

    def __init__(self, source: Source, quiet: bool = False) -> None:
        self.source, self._quiet = source, quiet
        self.agent_type: str | None = None
        self._owned = ExitStack()
        self._folder: Path | None = None

    def __enter__(self) -> RemoteTeam:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def unpack(self) -> None:
        """Raises a UserError for a folder or zip that holds no agent."""
        if self._folder is None and self.source.kind in ("folder", "zip"):
            self._folder = self.source.package(
                Path(self._owned.enter_context(TemporaryDirectory(prefix="stk-hockey-")))
            )

    def begin_loading(self) -> None:
        if self.agent_type is None:
            try:
                self.unpack()
            except (UserError, OSError) as error:
                raise ChildFailure("crashed", str(error)) from None
            self.child = self._owned.enter_context(closing(Child("tournament.teams.host", "Host", self._quiet)))
            self.child.ask("load", (self.source, self._folder), LOAD_SECONDS)

    def finish_loading(self) -> str:
        if self.agent_type is None:
            self.agent_type = self.child.answer()
        return self.agent_type

    def shorten_paths(self, message: str) -> str:
        """A zip is unpacked somewhere new each time, which would make one fault look like many."""
        return message.replace(f"{self._folder.parent}/", "") if self._folder and self.source.kind == "zip" else message

    def close(self) -> None:
        self._owned.close()
        self.agent_type = self._folder = None


def agent_type_of(source: Source) -> str:
    """Loads the team to ask it. One that fails to load is an error."""
    if source.kind == "ai":
        return "state"
    with RemoteTeam(source) as team:
        try:
            team.begin_loading()
            return team.finish_loading()
        except ChildFailure as failure:
            raise UserError(f"{source.name} does not load: {team.shorten_paths(str(failure))}") from None
