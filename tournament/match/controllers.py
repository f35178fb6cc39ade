"""Who drives a kart: a team in another process, the engine's AI, a person or a learner."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tournament.engine.game import Controls
from tournament.engine.states import Snapshot

if TYPE_CHECKING:
    from tournament.match.rules import Rules


class Seat(NamedTuple):
    """What a controller is told before a match."""

    side: int  # 0 is red
    rules: Rules
    wants_notes: bool


class Entry(NamedTuple):
    """What it answers."""

    karts: Sequence[str]  # a model's name for each of its side's karts
    wants_images: bool = False
    notices: Mapping[str, str] = {}  # by topic, so that each is said once


class Reply(NamedTuple):
    controls: Sequence[Controls]  # for each of its side's karts; the match takes those that this controller drives
    seconds: float = 0.0  # spent thinking
    notices: Mapping[str, str] = {}
    notes: Any = None  # for replays


class Controller:
    """Drives one or more karts of one side. Any of its calls may raise `Forfeit`.

    `enter` and `act` start the work and return a function that waits for its outcome, so both sides think at once.
    """

    name: str
    is_engine_ai = False

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        raise NotImplementedError

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        raise NotImplementedError

    def close(self) -> None:
        """Let go of whatever it holds. It can still enter another match."""

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class EngineAI(Controller):
    """The engine steers these karts itself, so the match never asks for their actions."""

    is_engine_ai = True

    def __init__(self, name: str = "AI") -> None:
        self.name = name

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        return lambda: Entry(["tux"] * seat.rules.team_size)


class Manual(Controller):
    """Repeats `controls` until someone changes them: a person at a keyboard, or a learner between steps."""

    def __init__(self, name: str, karts: Sequence[str], wants_images: bool = False) -> None:
        self.name, self._entry = name, Entry(karts, wants_images)
        self.controls = [Controls()] * len(karts)

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        return lambda: self._entry

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        return lambda: Reply(self.controls)
