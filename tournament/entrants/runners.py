"""Teams in the caller's own process, wrapped as scripts written for the course's kit expect."""

from __future__ import annotations

import importlib
import os
import time
import weakref
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tournament.entrants.hosting.older import team_of
from tournament.entrants.hosting.packages import imported_among_others
from tournament.entrants.sources import Kind, find_team


class RunnerInfo(NamedTuple):
    agent_type: str
    error: str | None
    total_act_time: float  # s, in this match


class AIRunner:
    """The engine's own players."""

    agent_type = "state"
    is_ai = True

    def new_match(self, team: int, num_players: int) -> None:
        return None

    def act(self, player_state: Any, opponent_state: Any, world_state: Any) -> list[Any]:
        return []

    def info(self) -> RunnerInfo:
        return RunnerInfo(self.agent_type, None, 0.0)


class TeamRunner:
    """Takes a team, or a name as the runner does. It never raises for the team: a failure shows in `info().error`."""

    agent_type = "state"

    def __init__(self, team_or_dir: Any) -> None:
        self._team: Any = None
        self._error: str | None = None
        self._total_act_time = 0.0
        try:
            team = self._load(os.fspath(team_or_dir)) if isinstance(team_or_dir, (str, Path)) else team_or_dir
            self.agent_type, self._team = team.agent_type, team
        except Exception as error:
            self._error = f"it did not load: {error!r}"

    def _load(self, name: str) -> Any:
        source = find_team(name)
        if source.kind is Kind.AI or source.python:
            raise ValueError("A TeamRunner plays in this process. For the engine's players, use AIRunner().")
        if shipped := source.shipped:
            module = importlib.import_module(f"agents.teams.{shipped.module}")
            return getattr(module, shipped.team)(*shipped.arguments, **dict(source.options))
        if source.kind is Kind.MODULE:
            return team_of(importlib.import_module(source.where))
        scratch = TemporaryDirectory(prefix="stk-hockey-")
        weakref.finalize(self, scratch.cleanup)
        with imported_among_others(source.package(Path(scratch.name))) as package:
            return team_of(package)

    def _call(self, method: str, *arguments: Any, **named: Any) -> Any:
        if self._team is not None:
            try:
                return getattr(self._team, method)(*arguments, **named)
            except Exception as error:
                self._error = f"{method} raised {error!r}"
        return []

    def new_match(self, team: int, num_players: int) -> Any:
        if self._team is not None:
            self._error, self._total_act_time = None, 0.0
        return self._call("new_match", team, num_players)

    def act(self, player_state: Any, *arguments: Any, **named: Any) -> Any:
        started = time.perf_counter()
        reply = self._call("act", player_state, *arguments, **named)
        self._total_act_time += time.perf_counter() - started
        return reply

    def info(self) -> RunnerInfo:
        return RunnerInfo(self.agent_type, self._error, self._total_act_time)
