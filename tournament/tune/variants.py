"""An agent with other numbers in its source, and perhaps a simulated camera, in a process of its own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from agents.sight.simulated import DetectorModel
from data.support.errors import UserError
from tournament.entrants.reading import package_files
from tournament.entrants.remote import LOAD_SECONDS, RemoteTeam
from tournament.entrants.sources import Kind, Source
from tournament.match.result import Forfeit


class Variant(RemoteTeam):
    host = ("tournament.tune.host", "TuningHost")

    def __init__(
        self, agent: Source, sources: Mapping[Path, bytes], camera: DetectorModel | None, in_a_match: bool = True
    ) -> None:
        super().__init__(agent, quiet=in_a_match, forked=in_a_match)
        self._changes = {str(file): source for file, source in sources.items()}, camera and tuple(camera)

    def _start(self, seed: int) -> None:
        super()._start(seed)
        self._answer()
        self._child.ask("load_changed", self._changes, LOAD_SECONDS)

    def call(self, method: str, *arguments: Any) -> Any:
        """One of `TuningHost`'s."""
        self._child.ask(method, arguments, LOAD_SECONDS)
        return self._answer()

    def python_files(self) -> list[Path]:
        """Those of its package, or for a shipped team, those under agents/ that it has imported."""
        if self.source.shipped:
            files = sorted(map(Path, self.call("imported_files")))
        else:
            (code,) = self.source.inputs()
            files = package_files(code) if code.is_dir() else [code]
        return [file for file in files if file.suffix == ".py"]


@contextmanager
def loaded(agent: Source) -> Iterator[Variant]:
    """The agent as it is, to ask it things. Its failures are errors."""
    if agent.kind is Kind.AI:
        raise UserError("The engine's AI has no constants to tune.")
    if agent.kind is Kind.ZIP:
        raise UserError(f"{agent.name} is a zip. Unpack it, and tune its folder.")
    with Variant(agent, {}, None, in_a_match=False) as team:
        try:
            team.load()()
            yield team
        except Forfeit as forfeit:
            raise UserError(f"{agent.name} fails: {forfeit}") from None
