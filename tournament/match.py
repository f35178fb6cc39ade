"""One match, by the course's rules."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from data import commands, rink
from tournament.child import ChildFailure
from tournament.engine.game import GRAPHICS, MAX_TEAM_SIZE, Controls, Game, Player, default_graphics, kart_names
from tournament.engine.states import Snapshot
from tournament.teams.remote import RemoteTeam

START_RADIUS = 1.5  # m
FORFEIT_GOALS = 3
_FASTEST_GOAL = rink.PAUSE_STEPS - 5  # steps after the one before, with a margin
_STAND_INS = {"beastie": "pidgin", "hexley": "wilber"}  # Debian lacks them; these are as heavy and as light


class Rules(NamedTuple):
    steps: int = 1200
    team_size: int = 2
    max_score: int = 3
    puck: tuple[float, float] = (0.0, 0.0)
    puck_velocity: tuple[float, float] = (0.0, 0.0)
    item_seed: int = 0
    graphics: str | None = None  # if frames are needed; None picks by the renderer
    act_timeout: float = 10.0
    time_budget: float | None = None  # s of `act` in a match, after which a team stops acting

    @staticmethod
    def add_options(parser: argparse.ArgumentParser, match_length: bool = True) -> None:
        if match_length:
            parser.add_argument("-f", "--num_frames", type=commands.COUNT, default=1200, help="steps in a match")
            parser.add_argument(
                "-p", "--num_players", type=commands.number(int, 1, MAX_TEAM_SIZE), default=2, help="karts a team"
            )
            parser.add_argument(
                "-m", "--max_score", type=commands.COUNT, default=3, help="both teams' goals that end a match"
            )
        parser.add_argument("--graphics", choices=GRAPHICS, help="default: hd on a GPU, lit on a software renderer")
        parser.add_argument(
            "--act_timeout",
            type=commands.number(float, 0.001, 86400),
            default=10.0,
            metavar="S",
            help="one act that takes longer forfeits",
        )

    @classmethod
    def from_options(cls, options: argparse.Namespace) -> Rules:
        return cls(
            options.num_frames,
            options.num_players,
            options.max_score,
            graphics=options.graphics,
            act_timeout=options.act_timeout,
        )

    def varied(self, seed: int, number: int) -> Rules:
        """With the puck moved at random, evenly within START_RADIUS, and other items in the boxes."""
        rng = np.random.default_rng([seed, number])
        point = complex(*self.puck) + START_RADIUS * np.sqrt(rng.random()) * np.exp(2j * np.pi * rng.random())
        return self._replace(puck=(float(point.real), float(point.imag)), item_seed=int(rng.integers(2**31)))


class Step(NamedTuple):
    """What observers are shown, just before the engine moves."""

    snapshot: Snapshot
    controls: list[Controls]
    sides: Sequence[Side]
    game: Game


@dataclass
class Side:
    team: RemoteTeam
    status: str = "ok"
    message: str = ""
    act_seconds: float = 0.0
    agent_type: str | None = None
    karts: list[str] = field(default_factory=list)
    notices: dict[str, str] = field(default_factory=dict)
    notes: Any = None

    @property
    def is_ai(self) -> bool:
        return self.team.source.kind == "ai"

    @contextmanager
    def may_forfeit(self) -> Iterator[None]:
        try:
            yield
        except ChildFailure as failure:
            self.status, self.message = failure.status, self.team.shorten_paths(str(failure))
            self.team.close()

    def summary(self) -> dict[str, Any]:
        basics = {"name": self.team.source.name, "status": self.status, "act_seconds": self.act_seconds}
        return (
            basics
            | ({"message": self.message} if self.message else {})
            | ({"notices": [*self.notices.values()]} if self.notices else {})
        )


class Match:
    """Making one loads the teams. `play` returns the result in the form of the runner's `--json`."""

    def __init__(self, teams: Sequence[RemoteTeam], rules: Rules, wants_notes: bool = False) -> None:
        self.rules, self.sides = rules, [Side(team) for team in teams]
        for side in self._agents():
            with side.may_forfeit():
                side.team.begin_loading()
        for side in self._agents():
            with side.may_forfeit():
                side.agent_type = side.team.finish_loading()
                number = int(side is self.sides[1])
                side.team.child.ask("new_match", (number, rules.team_size, wants_notes), 3 * rules.act_timeout)
                side.karts = side.team.child.answer()
        self.has_image_agent = any(side.agent_type == "image" for side in self.sides)

    def _agents(self) -> list[Side]:
        return [side for side in self.sides if not side.is_ai and side.status == "ok"]

    def _is_forfeited(self) -> bool:
        return self.sides[0].status != "ok" or self.sides[1].status != "ok"

    def _player(self, number: int, available: list[str]) -> Player:
        side = self.sides[number % 2]
        kart = "tux" if side.is_ai else side.karts[number // 2]
        if kart not in available:
            instead = _STAND_INS.get(kart, "tux")
            why = (
                "is not in this game data"
                if kart in _STAND_INS
                else f"is unknown (the karts are {', '.join(available)})"
            )
            side.notices[f"kart {kart}"] = f"the kart {kart!r} {why}, so it plays as {instead}"
            kart = instead
        return Player(kart, side.is_ai)

    def play(
        self,
        observers: Sequence[Callable[[Step], None]] = (),
        all_cameras: bool = False,
        masks: bool = False,
        tick: Callable[[float], None] | None = None,
    ) -> dict[str, Any]:
        rules, score, steps = self.rules, [0, 0], 0
        if not self._is_forfeited():
            numbers = range(2 * rules.team_size)
            cameras = [number for number in numbers if all_cameras or self.sides[number % 2].agent_type == "image"]
            graphics = (rules.graphics or default_graphics()) if cameras else None
            available = kart_names(graphics)
            players = [self._player(number, available) for number in numbers]
            with Game(players, graphics, cameras, rules.item_seed, masks) as game:
                game.place_puck(complex(*rules.puck), complex(*rules.puck_velocity))
                score, steps = self._run(game, observers, tick)
        if self._is_forfeited():
            score = [FORFEIT_GOALS * (side.status == "ok") for side in self.sides]
        return {"score": score, "steps": steps, "teams": [side.summary() for side in self.sides]}

    def _run(
        self, game: Game, observers: Sequence[Callable[[Step], None]], tick: Callable[[float], None] | None
    ) -> tuple[list[int], int]:
        controls = [Controls()] * (2 * self.rules.team_size)
        needs_state, next_look = bool(observers or self._agents()), 0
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
        rules, acting = self.rules, []
        controls = [Controls()] * (2 * rules.team_size)
        for number, side in enumerate(self.sides):  # both think at once
            if rules.time_budget is not None and side.act_seconds >= rules.time_budget:
                side.notices["budget"] = f"it used up its {rules.time_budget:g} s of `act` and stopped acting"
            elif not side.is_ai:
                images = (
                    [game.image(player) for player in range(number, len(controls), 2)]
                    if side.agent_type == "image"
                    else None
                )
                side.team.child.ask("act", (tuple(snapshot), images), rules.act_timeout)
                acting.append((number, side))
        for number, side in acting:
            with side.may_forfeit():
                actions, seconds, notices, side.notes = side.team.child.answer()
                controls[number::2] = map(Controls._make, actions)
                side.act_seconds += seconds
                side.notices = notices | side.notices
        return controls


def complaints(result: dict[str, Any]) -> list[str]:
    """What the teams' authors should be told."""
    lines = []
    for team in result["teams"]:
        lines += [f"{team['name']}: {notice}" for notice in team.get("notices", ())]
        if team["status"] != "ok":
            lines.append(f"{team['name']} forfeits ({team['status']}): {team['message']}")
    return lines
