"""Play an agent for a few steps, and see which files it needs."""

from __future__ import annotations

from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from data.support.errors import UserError
from tournament.course.team import HANG_SECONDS
from tournament.entrants.remote import LOAD_SECONDS, RemoteTeam
from tournament.entrants.sources import Source
from tournament.match.controllers import EngineAI
from tournament.match.loop import Match
from tournament.match.rules import Rules

TRIAL = Rules(steps=5, graphics="fast", act_timeout=HANG_SECONDS)  # played from each side


class Needs(NamedTuple):
    agent_type: str
    modules: list[Path]
    data: list[Path]


class _ListedTeam(RemoteTeam):
    def __init__(self, source: Source, is_strict: bool) -> None:
        super().__init__(source, quiet=True)
        self.host = "tournament.bundle.host", "StrictListingHost" if is_strict else "ListingHost"

    def needs(self) -> Needs:
        self._child.ask("imported_files", (), LOAD_SECONDS)
        modules = [*map(Path, self._answer())]
        # Our own loader reads all of a package's code, so a module counts only if it was imported.
        data = [path for path in self.files_read() if path.suffix not in (".py", ".pyc") and path.is_file()]
        return Needs(str(self.agent_type), modules, data)


def find_needs(source: Source, is_strict: bool = False) -> Needs:
    """`source` is a folder or a shipped team. Unless `is_strict`, it may import this kit."""
    with _ListedTeam(source, is_strict) as team, EngineAI() as engine:
        for red, blue in permutations([team, engine]):
            for result in Match.between(red, blue, TRIAL).play().teams:
                if result.forfeited:
                    raise UserError(f"{source.name} fails before it can be packed: {result.message}")
        return team.needs()
