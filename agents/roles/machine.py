"""A state machine for one kart: a table of transitions, and a behaviour for each state."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from agents.world import Action, Puck

ANY = "*"


class Situation(NamedTuple):
    """What one kart knows at one step, in the team's frame."""

    position: complex = 0j
    heading: complex = 1j
    speed: float = 0.0  # m/s, negative in reverse
    puck: complex = 0j
    puck_velocity: complex = 0j
    lost: bool = False
    restarted: bool = False  # the karts have just been put on their kick-off slots
    pinned: bool = False  # a goal has been scored and play is paused
    airborne: bool = False  # blown up, or being rescued
    flipped: bool = False
    still_steps: int = 0  # how long it has tried to move and failed
    item: int = 0  # the engine's number for the power-up that it holds
    is_chaser: bool = False
    advice: Action = {}  # the learned driver's choice, where there is one
    steps_in_state: int = 0

    @property
    def distance(self) -> float:
        return abs(self.puck - self.position)

    def with_puck(self, puck: Puck) -> Situation:
        position, velocity = complex(puck.position[0]), complex(puck.velocity[0])
        return self._replace(puck=position, puck_velocity=velocity, lost=bool(puck.lost[0]))

    def relative(self, point: complex) -> complex:
        """The point as forward + i * left."""
        return (point - self.position) * self.heading.conjugate()


class Transition(NamedTuple):
    sources: str  # state names separated by spaces, or ANY
    target: str
    applies: Callable[[Situation], bool]


class Role(NamedTuple):
    """The first transition that applies is taken. The first behaviour's state is the starting one."""

    transitions: Sequence[Transition]
    behaviours: Mapping[str, Callable[[Situation], Action]]


class Machine:
    def __init__(self, role: Role) -> None:
        self.role = role
        self.state = next(iter(role.behaviours))
        self._steps_in_state = 0

    def act(self, now: Situation) -> Action:
        now = now._replace(steps_in_state=self._steps_in_state)
        for sources, target, applies in self.role.transitions:
            if (sources == ANY or self.state in sources.split()) and applies(now):
                if target != self.state:
                    self.state, now = target, now._replace(steps_in_state=0)
                break
        self._steps_in_state = now.steps_in_state + 1
        return self.role.behaviours[self.state](now)
