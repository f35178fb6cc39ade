"""The queue of orders, and the kart that obeys them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.roles import recovery
from agents.roles.machine import Machine, Role, Transition
from agents.roles.senses import Senses, sense
from agents.sidekick.orders import TASKS, Order, Stop, Task, View
from agents.sight.truth import TrueSight
from agents.world import GOAL, Action, State, read_condition, read_karts, side_sign
from data import rink
from data.support.errors import UserError
from vision.gestures import Gesture

PERSON, SIDEKICK = 0, 1  # their places in the team
MOST_ORDERS = 8
QUEUED_BY = {Gesture.ONE: Order.ATTACK, Gesture.TWO: Order.GUARD, Gesture.THUMB: Order.FOLLOW}
_OUR_GOAL = -GOAL + 6j  # where a keeper stands
_CLEAR_OF_BOARDS = 3.0  # m

# The order's action arrives as the advice, and is overruled only to get the kart free.
_OBEDIENT = Role(
    transitions=(*recovery.transitions(resume="obey"), Transition("kickoff", "obey", lambda now: True)),
    behaviours={"obey": lambda now: now.advice, "kickoff": lambda now: now.advice, **recovery.BEHAVIOURS},
)


class Sidekick:
    """Drives a team's second kart for one match, while a person drives the first.

    Orders wait in `queue` until a fist moves them to `plan`, which is carried out one `task` at a time.
    """

    def __init__(self, team: int) -> None:
        self.queue: list[Order] = []
        self.plan: list[Order] = []
        self.task: Task | None = None
        self._sign, self._spot = side_sign(team), _OUR_GOAL
        self._sight = TrueSight()
        self._sight.new_match(team, 2)
        self._machine = Machine(_OBEDIENT)
        self._senses: Senses | None = None
        self._last_action: Action = {}
        self._goals, self._pause_steps_left = 0, 0

    @property
    def spot(self) -> complex:
        """The place to guard, in the world's frame."""
        return self._spot * self._sign

    def mark(self, point: complex | None) -> None:
        """None marks our own goal again."""
        if point is None:
            self._spot = _OUR_GOAL
        else:
            self._spot = complex(rink.inside(np.array(point * self._sign), _CLEAR_OF_BOARDS))

    def signal(self, gesture: Gesture) -> None:
        if gesture is Gesture.PALM:
            self.queue, self.plan, self.task = [], [], Stop()
        elif gesture is Gesture.FIST:
            self.queue, self.plan = [], self.plan + self.queue
            if self.task is None or isinstance(self.task, Stop):
                self._take_next_order()
        elif len(self.queue) + len(self.plan) >= MOST_ORDERS:
            raise UserError(f"The sidekick can remember {MOST_ORDERS} orders. An open palm clears them.")
        else:
            self.queue.append(QUEUED_BY[gesture])

    def _take_next_order(self) -> None:
        self.task = TASKS[self.plan.pop(0)]() if self.plan else None
        self._machine = Machine(_OBEDIENT)

    def act(self, player_state: Sequence[State], soccer_state: State, own_game: Action) -> Action:
        """`own_game` is what the kart's team would have it do, which stands when there are no orders."""
        view = self._look(player_state[: SIDEKICK + 1], soccer_state)
        self._last_action = self._obey(self.task, view) if self.task else own_game
        return self._last_action

    def _look(self, states: Sequence[State], soccer_state: State) -> View:
        if sum(soccer_state["score"]) != self._goals:
            self._goals, self._pause_steps_left = sum(soccer_state["score"]), rink.PAUSE_STEPS
        pinned = self._pause_steps_left > 0
        self._pause_steps_left -= pinned
        senses = sense(read_karts(states, self._sign), read_condition(states), self._senses, [{}, self._last_action])
        self._senses = senses._replace(pinned=pinned)  # the score is surer than a guess from two karts that stand still
        me = senses.karts[SIDEKICK].with_puck(self._sight.find_puck(soccer_state))._replace(pinned=pinned)
        return View(me, senses.karts[PERSON], self._spot)

    def _obey(self, task: Task, view: View) -> Action:
        if view.me.pinned:  # an order's time does not run while nobody can move
            return {}
        task.steps_left -= 1
        advice = task.act(view)
        action = advice if isinstance(task, Stop) else self._machine.act(view.me._replace(advice=advice))
        if task.steps_left <= 0:
            self._take_next_order()
        return action
