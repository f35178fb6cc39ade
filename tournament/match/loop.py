"""One match, by the course's rules."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from data import rink
from tournament.engine.game import Controls, Game, Player, default_graphics, kart_names, running_graphics
from tournament.engine.states import Snapshot
from tournament.match.controllers import Controller, Entry, Seat
from tournament.match.result import Forfeit, MatchResult, Status, TeamResult
from tournament.match.rules import Rules

FORFEIT_GOALS = 3
_FASTEST_GOAL = rink.PAUSE_STEPS - 5  # steps after the one before, with a margin
_STAND_INS = {"beastie": "pidgin", "hexley": "wilber"}  # Debian lacks them; these are as heavy and as light


class Step(NamedTuple):
    """What observers are shown, just before the engine moves."""

    snapshot: Snapshot
    controls: list[Controls]
    sides: Sequence[Side]
    game: Game


Observer = Callable[[Step], None]


@dataclass
class Side:
    """Red or blue, while it plays."""

    controllers: Sequence[Controller]  # one for each kart
    entries: dict[Controller, Entry] = field(default_factory=dict)
    status: Status = Status.OK
    message: str = ""
    act_seconds: float = 0.0
    notices: dict[str, str] = field(default_factory=dict)
    notes: Any = None

    @property
    def distinct_controllers(self) -> list[Controller]:
        return list(dict.fromkeys(self.controllers))

    @property
    def name(self) -> str:
        return " + ".join(controller.name for controller in self.distinct_controllers)

    @property
    def wants_images(self) -> bool:
        return any(entry.wants_images for entry in self.entries.values())

    @contextmanager
    def may_forfeit(self, controller: Controller) -> Iterator[None]:
        try:
            yield
        except Forfeit as forfeit:
            self.give_up(controller, forfeit)

    def give_up(self, controller: Controller, forfeit: Forfeit) -> None:
        self.status, self.message = forfeit.status, str(forfeit)
        controller.close()

    def player(self, row: int, available: list[str]) -> Player:
        controller = self.controllers[row]
        kart = self.entries[controller].karts[row]
        if kart not in available:
            instead = _STAND_INS.get(kart, "tux")
            unknown = f"is unknown (the karts are {', '.join(available)})"
            why = "is not in this game data" if kart in _STAND_INS else unknown
            self.notices[f"kart {kart}"] = f"the kart {kart!r} {why}, so it plays as {instead}"
            kart = instead
        return Player(kart, controller.is_engine_ai)

    def result(self) -> TeamResult:
        return TeamResult(self.name, self.status, self.act_seconds, self.message, tuple(self.notices.values()))


class Match:
    """`red` and `blue` name a controller for each kart. Making a match loads the teams."""

    def __init__(
        self, red: Sequence[Controller], blue: Sequence[Controller], rules: Rules, wants_notes: bool = False
    ) -> None:
        if not len(red) == len(blue) == rules.team_size:
            raise ValueError(f"Each side needs {rules.team_size} controllers, one for each kart.")
        self.rules, self.sides = rules, (Side(red), Side(blue))
        entering = []
        for number, side in enumerate(self.sides):
            for controller in side.distinct_controllers:
                with side.may_forfeit(controller):
                    entering.append((side, controller, controller.enter(Seat(number, rules, wants_notes))))
        for side, controller, wait in entering:
            with side.may_forfeit(controller):
                side.entries[controller] = wait()
                side.notices |= side.entries[controller].notices
        self.has_image_agent = any(side.wants_images for side in self.sides)

    @classmethod
    def between(cls, red: Controller, blue: Controller, rules: Rules, wants_notes: bool = False) -> Match:
        """Each side's karts all have the same controller."""
        return cls([red] * rules.team_size, [blue] * rules.team_size, rules, wants_notes)

    def _is_forfeited(self) -> bool:
        return self.sides[0].status is not Status.OK or self.sides[1].status is not Status.OK

    def play(
        self,
        observers: Sequence[Observer] = (),
        all_cameras: bool = False,
        masks: bool = False,
        tick: Callable[[float], None] | None = None,
        cameras: Collection[int] = (),
        keep_graphics: bool = False,
    ) -> MatchResult:
        """The image agents' cameras are drawn, and those of the players in `cameras`. `tick` follows each step.

        A match without cameras needs a process without graphics, unless it may `keep_graphics` that are running. That
        is slower, and the teams get other camera matrices, so it would make a league depend on its order.
        """
        rules, score, steps = self.rules, [0, 0], 0
        if not self._is_forfeited():
            numbers = range(2 * rules.team_size)
            cameras = [n for n in numbers if all_cameras or n in cameras or self.sides[n % 2].wants_images]
            graphics = running_graphics() if keep_graphics else None
            if cameras:
                graphics = rules.graphics or default_graphics()
            available = kart_names(graphics)
            players = [self.sides[number % 2].player(number // 2, available) for number in numbers]
            with Game(players, graphics, cameras, rules.item_seed, masks) as game:
                game.place_puck(complex(*rules.puck), complex(*rules.puck_velocity))
                needs_state = bool(observers) or not all(player.is_ai for player in players)
                score, steps = self._run(game, needs_state, observers, tick)
        if self._is_forfeited():
            score = [FORFEIT_GOALS * (side.status is Status.OK) for side in self.sides]
        return MatchResult((score[0], score[1]), steps, (self.sides[0].result(), self.sides[1].result()))

    def _run(
        self, game: Game, needs_state: bool, observers: Sequence[Observer], tick: Callable[[float], None] | None
    ) -> tuple[list[int], int]:
        controls, next_look = [Controls()] * (2 * self.rules.team_size), 0
        for step in range(self.rules.steps):
            if needs_state:
                snapshot = game.snapshot()
                score, controls = snapshot.score, self._gather_controls(game, snapshot)
                if self._is_forfeited():
                    return score, step
                for observe in observers:
                    observe(Step(snapshot, controls, self.sides, game))
            elif step >= next_look:
                score = game.score()
                # A goal pauses play, so the score need not be read again until it could end the match.
                next_look = min(step + _FASTEST_GOAL * (self.rules.max_score - sum(score) - 1), self.rules.steps - 1)
            game.step(controls)
            if tick:
                tick(1)
            if sum(score) >= self.rules.max_score:  # as in the course, this is the score from before the step
                break
        return score, step + 1

    def _gather_controls(self, game: Game, snapshot: Snapshot) -> list[Controls]:
        budget, thinking = self.rules.time_budget, []
        controls = [Controls()] * (2 * self.rules.team_size)
        for number, side in enumerate(self.sides):
            if budget is not None and side.act_seconds >= budget:
                side.notices["budget"] = f"it used up its {budget:g} s of `act` and stopped acting"
                continue
            for controller, entry in side.entries.items():
                if not controller.is_engine_ai:
                    players = range(number, len(controls), 2)
                    images = [game.image(player) for player in players] if entry.wants_images else None
                    try:  # `may_forfeit` is too slow for every step
                        thinking.append((number, side, controller, controller.act(snapshot, images)))
                    except Forfeit as forfeit:
                        side.give_up(controller, forfeit)
        for number, side, controller, wait in thinking:
            try:
                reply = wait()
            except Forfeit as forfeit:
                side.give_up(controller, forfeit)
                continue
            for row, driver in enumerate(side.controllers):
                if driver is controller:
                    controls[2 * row + number] = reply.controls[row]
            side.act_seconds += reply.seconds
            if reply.notices:
                side.notices = {**reply.notices, **side.notices}
            if reply.notes is not None:
                side.notes = reply.notes
        return controls
