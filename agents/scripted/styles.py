"""Scripted playing styles, batched: sparring partners in the surrogate and on the real engine alike."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from agents.driver.moves import nearest_move
from agents.world import GOAL, Karts, unit
from data import rink


class Style(NamedTuple):
    """Each field is a number, or an array that broadcasts to (matches, karts)."""

    swing: float | np.ndarray = 0.0  # how far behind the puck it aims, as a share of its distance
    lead: float | np.ndarray = 0.0  # s of the puck's motion that it allows for
    reverse_beyond: float | np.ndarray = 1.5  # radians of bearing
    wedge: float | np.ndarray = 0.0  # 1 drives the puck at the boards instead of the goal
    guard: float | np.ndarray = 0.0  # m; waits at its goal until the puck is this near to it (0 never waits)
    shadow: float | np.ndarray = 0.0  # 1 makes the second kart block the line from the puck to its goal


STYLES = {
    "chaser": Style(reverse_beyond=2.4),
    "striker": Style(swing=0.35, lead=0.4, reverse_beyond=1.1),
    "wedger": Style(swing=0.2, lead=0.2, wedge=1.0),
    "goalie": Style(swing=0.3, lead=0.3, reverse_beyond=1.1, guard=np.array([0.0, 35.0])),
    "sitter": Style(lead=0.3, reverse_beyond=1.0, guard=25.0),
    "blocker": Style(swing=0.3, lead=0.3, reverse_beyond=1.2, shadow=np.array([0.0, 1.0])),
}


def play_style(style: Style, karts: Karts, puck: np.ndarray, velocity: np.ndarray, backing: np.ndarray) -> np.ndarray:
    """Each kart's move. `backing` is the caller's counter for getting unstuck: zeros at first, updated here."""
    distance = abs(puck[:, None] - karts.position)
    ahead = puck[:, None] + velocity[:, None] * style.lead * np.minimum(distance / 10, 1.5)
    aim = np.where(style.wedge, rink.nearest_wall(puck)[1][:, None], unit(GOAL - ahead))
    target = ahead - aim * np.minimum(style.swing * (distance + 2), 9)
    blocking = (np.asarray(style.shadow) > 0) & (abs(ahead + GOAL) > 25)
    target = np.where(blocking, ahead - 15 * unit(ahead + GOAL), target)
    waiting = (np.asarray(style.guard) > 0) & (abs(ahead + GOAL) > style.guard)
    target = np.where(waiting, 7 * unit(ahead + GOAL) - GOAL, target)
    at_post = waiting & (abs(target - karts.position) < 4)
    bearing = np.angle((np.where(at_post, ahead, target) - karts.position) * karts.heading.conj())
    speed = (karts.velocity * karts.heading.conj()).real
    brake = np.where(at_post, speed > 0, abs(bearing) > style.reverse_beyond)
    # Below zero it counts slow steps; above zero, the steps of reversing that are left.
    backing[:] = np.where(backing > 0, backing - 1, np.where((abs(speed) < 1.5) & ~at_post, backing - 1, 0))
    backing[backing < -6] = 5
    brake ^= backing > 0
    steer = -np.sign(bearing) * np.minimum(np.sqrt(abs(bearing) * 4), 1)
    return nearest_move(np.where(brake & (speed < 1), -steer, steer), brake)
