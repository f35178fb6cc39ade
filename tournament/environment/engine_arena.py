"""Many games on the real engine at once, each in its own process, here or on a Ray cluster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any

import numpy as np

from agents.sight.rows import ROW_SIZE, scene_from_rows
from agents.sight.truth import NOT_YET_SEEN
from agents.world import Scene, side_sign
from tournament.environment.arena import Arena, Outcome
from tournament.environment.practice import Plan, PracticeGame
from tournament.processes.child import Child
from tournament.processes.jobs import connect_to_ray

_CALL_SECONDS = 600  # starting many games at once is slow
_GAMES_AN_ACTOR = 8  # on a Ray cluster, where each actor takes one core


class Games:
    """The games of one machine. They all step at once, and the system shares the cores among them."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self._plans, self._owned = plans, ExitStack()
        self._children = [
            self._owned.enter_context(closing(Child(PracticeGame.__module__, PracticeGame.__name__, quiet=True)))
            for _ in plans
        ]

    def _call(self, method: str, arguments: Sequence[Any]) -> bytes:
        for child, argument in zip(self._children, arguments):
            child.ask(method, (argument,), _CALL_SECONDS)
        return b"".join(child.answer() for child in self._children)

    def start(self) -> bytes:
        return self._call("start", self._plans)

    def step(self, controls: np.ndarray) -> bytes:
        return self._call("step", [game.tobytes() for game in controls])

    def close(self) -> None:
        self._owned.close()


class _RayGames:
    def __init__(self, plans: Sequence[Plan], address: str) -> None:
        self._ray = connect_to_ray(address)
        self._parts = [slice(first, first + _GAMES_AN_ACTOR) for first in range(0, len(plans), _GAMES_AN_ACTOR)]
        actor = self._ray.remote(scheduling_strategy="SPREAD")(Games)
        self._actors = [actor.remote(plans[part]) for part in self._parts]

    def start(self) -> bytes:
        return b"".join(self._ray.get([actor.start.remote() for actor in self._actors]))

    def step(self, controls: np.ndarray) -> bytes:
        calls = [actor.step.remote(controls[part]) for actor, part in zip(self._actors, self._parts)]
        return b"".join(self._ray.get(calls))

    def close(self) -> None:
        self._ray.shutdown()


class EngineArena(Arena):
    """`teams` names an opponent for each of the last matches. The learner is red in every other match."""

    def __init__(
        self,
        matches: int,
        teams: Sequence[str],
        rng: np.random.Generator,
        ray_address: str | None,
        karts: Sequence[str] = ("wilber", "wilber"),
    ) -> None:
        self.matches, self.hosted = matches, {}
        opponents: list[str | None] = [None] * (matches - len(teams))
        for name, count in Counter(teams).items():
            self.hosted[name] = slice(len(opponents), len(opponents) + count)
            opponents += [name] * count
        plans = [Plan(game % 2, opponent, int(rng.integers(2**31)), karts) for game, opponent in enumerate(opponents)]
        self._signs = np.array([side_sign(plan.side) for plan in plans], np.float32)
        self._games = _RayGames(plans, ray_address) if ray_address else Games(plans)
        self._last_puck = np.full(matches, NOT_YET_SEEN, np.complex64)
        self._read(self._games.start())

    def _read(self, answers: bytes) -> Outcome:
        numbers = np.frombuffer(answers, np.float32).reshape(self.matches, -1)
        karts, puck, (goals, truncated, paused) = numbers[:, :-6], numbers[:, -6:-3], numbers[:, -3:].T
        karts, ended = karts.reshape(self.matches, 4, ROW_SIZE), (goals != 0) | (truncated > 0)
        self._last_puck[ended] = NOT_YET_SEEN
        scene = scene_from_rows(karts[:, :2], karts[:, 2:], puck, self._signs, self._last_puck)
        self._scene, self._last_puck = scene._replace(restarted=scene.restarted | ended), scene.puck.position.copy()
        return Outcome(goals.copy(), truncated > 0, paused > 0)

    def scene(self) -> Scene:
        return self._scene

    def step(self, controls: np.ndarray) -> Outcome:
        return self._read(self._games.step(controls.astype(np.float32)))

    def close(self) -> None:
        self._games.close()
