"""How a match ended. These records are also what `--json` files and league results hold."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Any


class Status(str, Enum):
    OK = "ok"
    CRASHED = "crashed"  # it raised, exited or failed to load
    TIMED_OUT = "timed_out"
    INVALID = "invalid"  # its reply was not an action


class Forfeit(Exception):
    """Raised by a controller whose team cannot go on."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class TeamResult:
    name: str
    status: Status = Status.OK
    act_seconds: float = 0.0
    message: str = ""  # why it forfeited
    notices: tuple[str, ...] = ()  # what its author should know

    @property
    def forfeited(self) -> bool:
        return self.status is not Status.OK

    @property
    def fault(self) -> str:
        """Why it forfeited, for people. The status is too coarse for them: even a damaged zip has `crashed`."""
        return self.message or self.status.value.replace("_", " ") if self.forfeited else ""

    def to_json(self) -> dict[str, Any]:
        always = {"name": self.name, "status": self.status.value, "act_seconds": self.act_seconds}
        optional = {"message": self.message, "notices": list(self.notices)}
        return always | {key: value for key, value in optional.items() if value}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> TeamResult:
        message, notices = stored.get("message", ""), tuple(stored.get("notices", ()))
        return cls(stored["name"], Status(stored["status"]), stored["act_seconds"], message, notices)


@dataclass(frozen=True)
class MatchResult:
    score: tuple[int, int]  # red, blue
    steps: int
    teams: tuple[TeamResult, TeamResult]

    @property
    def forfeited(self) -> bool:
        return any(team.forfeited for team in self.teams)

    def complaints(self) -> list[str]:
        """What the teams' authors should be told."""
        lines = []
        for team in self.teams:
            lines += [f"{team.name}: {notice}" for notice in team.notices]
            if team.forfeited:
                lines.append(f"{team.name} forfeits: {team.fault}")
        return lines

    def to_json(self) -> dict[str, Any]:
        return {"score": list(self.score), "steps": self.steps, "teams": [team.to_json() for team in self.teams]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> MatchResult:
        red, blue = map(TeamResult.from_json, stored["teams"])
        return cls(tuple(stored["score"]), stored["steps"], (red, blue))
