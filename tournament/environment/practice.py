"""One game on the real engine that never ends, for a learner. It lives in a process of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agents.teams import SHIPPED
from agents.teams.one_network import kart_rows
from agents.world import CONTROLS, as_actions, side_sign
from data.rink import PUCK_HIDDEN_Y
from tournament.engine.game import Controls, Game, Player
from tournament.environment.arena import EPISODE_STEPS
from tournament.match.rules import Rules

ENGINE_AI = "AI"
_GOALS_A_MATCH = Rules().max_score


class Plan(NamedTuple):
    side: int  # the learner's
    opponent: str | None  # AI or a shipped team; None if the learner's process sends its controls too
    seed: int
    karts: Sequence[str] = ("wilber", "wilber")  # the learner's


class PracticeGame:
    """Each call answers with float32 numbers: four karts' rows, the learner's first, the puck, and the outcome."""

    def start(self, plan: Plan) -> bytes:
        self._plan, self._matches = plan, 0
        self._team = SHIPPED[plan.opponent].make() if plan.opponent in SHIPPED else None
        self._new_match()
        return self._report(0, False, False)

    def _new_match(self) -> None:
        side, opponent, seed, own_karts = self._plan
        rules, is_ai = Rules().varied(seed, self._matches), opponent == ENGINE_AI
        karts = self._team.new_match(1 - side, 2) if self._team else ["tux" if is_ai else "wilber"]
        if self._matches and not is_ai:
            self._game.restart()
        else:
            if self._matches:
                self._game.close()
            pairs = ((Player(own_karts[row]), Player(karts[row % len(karts)], is_ai)) for row in range(2))
            players = [player for pair in pairs for player in pair[:: side_sign(side)]]
            self._game: Game = Game(players, item_seed=rules.item_seed)
        self._game.place_puck(complex(*rules.puck))
        self._matches, self._quiet_steps = self._matches + 1, 0
        self._look()

    def _look(self) -> None:
        side, self._snapshot = self._plan.side, self._game.snapshot()
        self._ours, self._theirs = self._snapshot.team_state(side), self._snapshot.team_state(1 - side)

    def _lead(self) -> int:
        return (self._snapshot.score[0] - self._snapshot.score[1]) * side_sign(self._plan.side)

    def step(self, packed: bytes) -> bytes:
        actions = as_actions(np.frombuffer(packed, np.float32).reshape(4, len(CONTROLS)))
        if self._team:
            actions[2:] = self._team.act(self._theirs, self._ours, self._snapshot.soccer_state())
        order = (2, 0, 3, 1) if self._plan.side else (0, 2, 1, 3)
        lead, paused = self._lead(), self._snapshot.puck[1] > PUCK_HIDDEN_Y
        self._game.step([Controls(**actions[kart]) for kart in order])
        self._look()
        goal = self._lead() - lead
        self._quiet_steps = 0 if goal or paused else self._quiet_steps + 1
        void_goal = self._snapshot.puck[1] > PUCK_HIDDEN_Y and not (paused or goal)  # nobody had touched the puck
        truncated = void_goal or self._quiet_steps >= EPISODE_STEPS
        is_over = truncated or sum(self._snapshot.score) >= _GOALS_A_MATCH
        if is_over:
            self._new_match()
        return self._report(goal, truncated, paused)

    def _report(self, goal: int, truncated: bool, paused: bool) -> bytes:
        numbers = [number for row in kart_rows(self._ours + self._theirs) for number in row]
        return np.array([*numbers, *self._snapshot.puck, goal, truncated, paused], np.float32).tobytes()
