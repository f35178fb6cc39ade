"""Runs one state machine a kart, and works out from the karts' own states what is happening to them."""

from __future__ import annotations

from collections.abc import Sequence

from agents.roles.machine import Machine, Role, Situation
from agents.world import Action, Karts, Puck, State

MOVING = 0.06  # m a step
FROZEN = 0.002  # m a step; a kart that merely pushes on a wall shakes more than this
ON_SLOT = 0.3  # m
AIRBORNE_Y = 1.5  # m


class Squad:
    """Call `observe` and then `act` at every step."""

    def __init__(self, roles: Sequence[Role]) -> None:
        self.machines = [Machine(role) for role in roles]
        self.situations = [Situation() for _ in roles]
        self.restarted = self.pinned = False
        self._slots: list[complex] = []
        self._trying = [False] * len(roles)

    def observe(self, states: Sequence[State], karts: Karts) -> None:
        positions, headings, velocities = (field[0].tolist() for field in karts)
        moves = [abs(position - now.position) for position, now in zip(positions, self.situations)]
        if not self._slots:
            self._slots, self.restarted = positions, True
        else:  # nobody tells a team of a goal, but its karts freeze and then jump to their slots
            on_slots = all(abs(position - slot) < ON_SLOT for position, slot in zip(positions, self._slots))
            self.restarted = on_slots and (self.pinned or max(moves) > 4)
            was_driving = any(abs(now.speed) > 2 for now in self.situations)
            stopped = max(map(abs, velocities)) < 0.2
            self.pinned = not on_slots and (max(moves) < FROZEN if self.pinned else stopped and was_driving)
        for index, now in enumerate(self.situations):
            kart = states[index]["kart"]
            tilt_x, _, tilt_z, _ = kart["rotation"]
            now.position, now.heading = positions[index], headings[index]
            now.speed = (velocities[index] * now.heading.conjugate()).real
            now.item = kart["powerup"]["type"]
            now.restarted, now.pinned = self.restarted, self.pinned
            now.airborne = kart["location"][1] > AIRBORNE_Y and now.still_steps < 30 and moves[index] < MOVING
            now.flipped = tilt_x**2 + tilt_z**2 > 0.35 and abs(velocities[index]) < 3  # leaning over 70 degrees
            blocked = self._trying[index] and moves[index] < MOVING and not self.pinned
            now.still_steps = now.still_steps + 1 if blocked else 0

    def act(self, puck: Puck) -> list[Action]:
        position, velocity, lost = complex(puck.position[0]), complex(puck.velocity[0]), bool(puck.lost[0])
        actions = []
        for machine, now in zip(self.machines, self.situations):
            now.puck, now.puck_velocity, now.lost = position, velocity, lost
            actions.append(machine.act(now))
            if actions[-1].get("rescue"):
                now.still_steps = 0
        self._trying = [bool(action.get("acceleration") or action.get("brake")) for action in actions]
        return actions
