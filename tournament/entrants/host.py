"""What runs in a team's own process. It loads the team, and answers with plain data only."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from agents.teams import SHIPPED
from tournament.engine.states import Snapshot
from tournament.entrants.actions import InvalidReply, read_actions, read_kart_names
from tournament.entrants.sources import Source
from tournament.match.result import Forfeit, Status

_USUAL_NAMES = ("image_agent", "state_agent")


def _import_folder(folder: Path) -> Any:
    os.chdir(folder.parent)  # agents open their weights as 'image_agent/weights.th'
    sys.path.append(str(folder.parent))
    name = folder.name.replace(".", "_")
    spec: Any = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    for usual in _USUAL_NAMES:  # a renamed folder may still import itself by its old name
        if usual not in sys.modules and importlib.util.find_spec(usual) is None:
            sys.modules[usual] = package
    spec.loader.exec_module(package)
    return package


class Host:
    def load(self, source: Source, folder: Path | None) -> str:
        if source.kind == "shipped":
            shipped = SHIPPED[source.where]
            module = importlib.import_module(f"agents.teams.{shipped.module}")
            self._team = getattr(module, shipped.team)(*shipped.arguments, **dict(source.options))
        else:
            package = _import_folder(folder) if folder else importlib.import_module(source.where)
            if not hasattr(package, "Team"):
                raise Forfeit(
                    Status.CRASHED, "its __init__.py has no Team. Add `from .player import Team`, or the like."
                )
            self._team = package.Team()
        if getattr(self._team, "agent_type", None) not in ("image", "state"):
            raise InvalidReply("Team.agent_type must be 'image' or 'state'")
        return str(self._team.agent_type)

    def new_match(self, side: int, karts: int, wants_notes: bool) -> list[str]:
        self._side, self._karts = side, karts
        self._wants_notes = wants_notes and callable(getattr(self._team, "notes", None))
        return read_kart_names(self._team.new_match(side, karts), karts)

    def act(self, packed: tuple[Any, ...], images: list[Any] | None) -> tuple[Any, ...]:
        snapshot = Snapshot(*packed)
        own = snapshot.team_state(self._side)
        rest = (snapshot.team_state(1 - self._side), snapshot.soccer_state()) if images is None else (images,)
        started = time.perf_counter()
        reply = self._team.act(own, *rest)
        seconds = time.perf_counter() - started
        notices: dict[str, str] = {}
        return read_actions(reply, self._karts, notices), seconds, notices, self._notes(notices)

    def _notes(self, notices: dict[str, str]) -> Any:
        """Notes only decorate replays, so bad ones must not change a result."""
        try:
            return (
                json.loads(json.dumps(self._team.notes(), default=lambda array: array.tolist()))
                if self._wants_notes
                else None
            )
        except Exception as error:
            notices["notes"] = f"notes() failed and was ignored: {error!r}"
            return None
