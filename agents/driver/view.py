"""A scene as each kart sees it: the quantities that the table of inputs is written in."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from agents.driver.aim import Aim, aim
from agents.driver.memory import Memory, is_least
from agents.world import GOAL, Condition, Karts, Scene, unit
from data import rink
from data.support.arrays import Array, library_of, like, places, single_precision, stack

ABSENT_MATE = -70j  # a kart with no team-mate imagines one parked in its goal
_IMAGINED_MATE = np.reshape([ABSENT_MATE, 1j, 0], (3, 1, 1))
_WALL_REACH = 5.0  # m over which the sense of a wall fades
_SLOWEST_STRIKE, _BALL_SPEED_GAIN = 13.0, 2.1  # m/s that a kart will soon have, and a ball's speed over the kart's
_TAKEN = 1e6  # m, added to a distance so that it is not the least again


class View:
    """Every array broadcasts to (matches, karts). The dearer ones are worked out only if an input asks for them."""

    def __init__(self, scene: Scene, memory: Memory) -> None:
        self.scene, self.memory, self.condition = scene, memory, scene.own_condition
        self.shared: dict[str, Array] = {}  # for inputs that are worked out together
        self.xp = library_of(scene.own.position)
        self.position, self.heading, self.velocity = map(single_precision, scene.own)
        self.puck = single_precision(scene.puck.position)[:, None]
        self.puck_velocity = single_precision(scene.puck.velocity)[:, None]
        # Multiplying by these turns a vector into forward + i * left: of the kart, or of a shot at the goal.
        self.to_kart, self.to_shot = self.heading.conj(), unit(GOAL - self.puck).conj()
        self.puck_offset = (self.puck - self.position) * self.to_kart
        self.puck_distance = abs(self.puck_offset)

    @cached_property
    def walls(self) -> Array:
        """Towards the nearest boards, and longer the nearer they are: for each kart, and last for the puck."""
        gaps, normals = rink.nearest_wall(self.xp.concatenate([self.position, self.puck], -1))
        return normals * self.xp.exp(gaps.clip(0, _TAKEN) / -_WALL_REACH)

    @cached_property
    def aims(self) -> Aim:
        """Each field has a first axis more: for the kart itself, and for a bowling ball."""
        speed = (self.velocity * self.to_kart).real.clip(_SLOWEST_STRIKE, _TAKEN)
        speeds = stack([speed, _BALL_SPEED_GAIN * speed])
        return aim(self.position, self.heading, self.puck, self.puck_velocity, speeds)

    @cached_property
    def _chosen(self) -> Array:
        """For each kart: the places of its team-mate and of two opponents, those that are nearest the puck."""
        ours, theirs = abs(self.position - self.puck), abs(self.scene.opponents.position - self.puck)
        ours = self.xp.concatenate([ours, 0 * ours[:, :1] + _TAKEN / 2], -1)  # the imagined one is the last resort
        is_itself = places(self.position, 1)[:, None] == places(ours, 1)
        mate = (ours[:, None] + _TAKEN * is_itself).argmin(-1)
        opponents = [distance.argmin(-1)[:, None] for distance in (theirs, theirs + _TAKEN * is_least(theirs))]
        first_opponent = 0 * mate + ours.shape[1]
        return stack([mate, *(first_opponent + opponent for opponent in opponents)])

    def _of_others(self, own: Sequence[Array], imagined: np.ndarray, opponents: Sequence[Array]) -> Array:
        ours = stack(own)
        everyone = self.xp.concatenate([ours, 0 * ours[..., :1] + like(imagined, ours), stack(opponents)], -1)
        return single_precision(everyone)[:, places(self.position, 0)[:, None], self._chosen]

    @cached_property
    def others(self) -> Karts:
        """Each field has a first axis more: the team-mate, and the two opponents."""
        return Karts(*self._of_others(self.scene.own, _IMAGINED_MATE, self.scene.opponents))

    @cached_property
    def others_condition(self) -> Condition:
        return Condition(*self._of_others(self.condition, np.zeros(1), self.scene.opponents_condition))
