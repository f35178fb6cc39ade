"""A played match as a league keeps it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields
from enum import Enum
from typing import Any, NamedTuple

from tournament.match.loop import FORFEIT_GOALS
from tournament.match.result import MatchResult

ACTIONS = ("throttle", "brake", "left", "right", "drift", "nitro", "fire", "rescue")


class Ending(Enum):
    """How a match ended for one team. The value is what it adds to a rating."""

    WIN = 1.0
    DRAW = 0.5
    LOSS = 0.0


class Stage(str, Enum):
    TABLE = "table"  # only these count in the standings
    PLAY_OFF = "play_off"  # among teams that are level in the table
    KNOCKOUT = "knockout"


@dataclass(frozen=True)
class Tally:
    """What one team did in one match. Tallies add up over matches."""

    touches: int = 0
    shots: int = 0
    on_target: int = 0
    own_goals: int = 0
    play_steps: int = 0  # outside the pauses after goals
    attacking_steps: int = 0  # of those, with the puck in the other team's half
    kart_steps: int = 0  # steps times karts
    stuck_steps: int = 0  # of those
    actions: dict[str, int] | None = None  # kart steps with each of ACTIONS; the engine does not tell its AI's


@dataclass(frozen=True)
class LeagueMatch:
    result: MatchResult
    start: int  # two matches of a pairing with the same number differ only in sides
    puck: tuple[float, float]
    item_seed: int | None  # release 0.1.0 did not keep it
    tallies: tuple[Tally, Tally]
    replay: str | None = None  # the clip's file, from the league's folder
    stage: Stage = Stage.TABLE

    @property
    def names(self) -> tuple[str, str]:
        return self.result.teams[0].name, self.result.teams[1].name

    def appearances(self) -> tuple[Appearance, Appearance]:
        return Appearance(self, 0), Appearance(self, 1)

    def to_json(self) -> dict[str, Any]:
        where = {"start": self.start, "puck": list(self.puck), "item_seed": self.item_seed}
        return self.result.to_json() | where | {"replay": self.replay, "stage": self.stage.value}

    def to_stored(self) -> dict[str, Any]:
        return self.to_json() | {"tallies": [asdict(tally) for tally in self.tallies]}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> LeagueMatch:
        red, blue = (Tally(**tally) for tally in stored["tallies"])
        result, puck = MatchResult.from_json(stored), tuple(stored["puck"])
        return cls(result, stored["start"], puck, stored["item_seed"], (red, blue), stored["replay"])

    @classmethod
    def from_old_rink(cls, stored: dict[str, Any]) -> LeagueMatch:
        """As release 0.1.0 saved it."""
        red, blue = map(_old_tally, stored["teams"])
        return cls(MatchResult.from_json(stored), stored["start"], tuple(stored["puck"]), None, (red, blue))


def _old_tally(team: dict[str, Any]) -> Tally:
    totals = {name: int(count) for name, count in team["totals"].items()}
    counts = {field.name: totals[field.name] for field in fields(Tally) if field.name in totals}
    actions = {action: totals[action] for action in ACTIONS} if totals and team["name"] != "AI" else None
    return Tally(**counts, actions=actions)


class Appearance(NamedTuple):
    """A match as one of its teams sees it."""

    match: LeagueMatch
    side: int

    @property
    def name(self) -> str:
        return self.match.names[self.side]

    @property
    def opponent(self) -> str:
        return self.match.names[1 - self.side]

    @property
    def tally(self) -> Tally:
        return self.match.tallies[self.side]

    @property
    def forfeited(self) -> bool:
        return self.match.result.teams[self.side].forfeited

    @property
    def scored(self) -> int:
        return self.match.result.score[self.side]

    @property
    def conceded(self) -> int:
        """A forfeit costs its goals even when the other team forfeits too, and so scores none."""
        goals = self.match.result.score[1 - self.side]
        return max(goals, FORFEIT_GOALS) if self.forfeited else goals

    @property
    def ending(self) -> Ending:
        if self.scored == self.conceded:
            return Ending.DRAW
        return Ending.WIN if self.scored > self.conceded else Ending.LOSS


class LeftOut(NamedTuple):
    """A match that the engine or the machine spoiled. It counts for nobody, and is tried again next time."""

    red: str
    blue: str
    reason: str
