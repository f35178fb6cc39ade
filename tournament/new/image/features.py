"""What the controller knows: where the karts are, and where the puck probably is.

A point on the ice is the complex number x + iz, in metres. `abs` gives its length, `cmath.phase` its angle, and
dividing by a direction turns it so that the real part lies along that direction. For the blue team everything is
turned half round, so both teams attack towards +z.
"""

from __future__ import annotations

import cmath
from typing import Any, NamedTuple

import numpy as np

from . import constants

STEP = 0.1  # s between calls of `act`
GOAL_Z, GOAL_HALF_WIDTH = 64.5, 10.5  # m
RINK_X, RINK_Z, RINK_CORNER = 45.0, 63.5, 90.5  # m; the puck stays where |x|, |z| and |x| + |z| are within these
PUCK_Y = 0.37  # m; the height of its centre
PUCK_FRICTION = 2.45  # m/s²
PUCK_TOP_SPEED = 30.0  # m/s
WALL_BOUNCE = 0.5  # the share of its speed that the puck keeps
TOUCH = 1.55  # m between the centres of a kart and a puck that it touches
FRAME_WIDTH, FRAME_HEIGHT = 400, 300
FARTHEST_SIGHTING = 70.0  # m; near the horizon, a pixel is worth tens of metres
CLEAR_VIEW, CLEAR_ANGLE = 30.0, 0.7  # m and radians, within which a camera should see the puck


class Kart(NamedTuple):
    position: complex
    heading: complex  # of length 1
    velocity: complex
    item: int  # the game's number for what it holds

    @property
    def speed(self) -> float:
        """Negative in reverse."""
        return (self.velocity / self.heading).real

    def bearing(self, point: complex) -> float:
        """Radians from straight ahead to the point. Left is positive."""
        return cmath.phase((point - self.position) / self.heading)


class Sighting(NamedTuple):
    position: complex
    from_camera: complex


def direction(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1j


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def inside_rink(point: complex) -> complex:
    x, z = clamp(point.real, RINK_X), clamp(point.imag, RINK_Z)
    beyond_corner = max(abs(x) + abs(z) - RINK_CORNER, 0) / 2
    return complex(x - clamp(x, beyond_corner), z - clamp(z, beyond_corner))


def on_ice(vector: Any, side: int) -> complex:
    """The game's (x, y, z) has y pointing up."""
    return side * complex(vector[0], vector[2])


def read_kart(kart: dict[str, Any], side: int) -> Kart:
    position = on_ice(kart["location"], side)
    heading = direction(on_ice(kart["front"], side) - position)
    return Kart(position, heading, on_ice(kart["velocity"], side), int(kart["powerup"]["type"]))


def locate(pixel: tuple[float, float], camera: dict[str, Any], side: int) -> Sighting | None:
    """Follow the ray through a pixel down to the ice. A puck above the horizon is in the air, and cannot be placed."""
    view, projection = np.asarray(camera["view"]), np.asarray(camera["projection"])
    right = (2 * pixel[0] / FRAME_WIDTH - 1) / projection[0, 0]
    up = (1 - 2 * pixel[1] / FRAME_HEIGHT) / projection[1, 1]
    origin, ray = -view[:3, :3] @ view[3, :3], view[:3, :3] @ (right, up, 1)
    if ray[1] >= 0 or origin[1] <= PUCK_Y:
        return None
    from_camera = on_ice(ray, side) * min(float((PUCK_Y - origin[1]) / ray[1]), FARTHEST_SIGHTING)
    return Sighting(inside_rink(on_ice(origin, side) + from_camera), from_camera)


class Puck:
    """The team's guess at the puck. It slides on by itself, and each sighting pulls it towards what was seen."""

    def __init__(self) -> None:
        self.position = self.velocity = 0j
        self.steps_unseen = 0
        self.misses = 0  # steps on which a camera should have seen it, and did not

    @property
    def is_lost(self) -> bool:
        return self.misses >= constants.MISSES_TO_LOSE or self.steps_unseen >= constants.STEPS_TO_LOSE

    def update(self, sightings: list[Sighting], karts: list[Kart]) -> None:
        self.slide()
        for kart in karts:
            self.bounce_off(kart)
        if sightings:
            self.correct(min(sightings, key=lambda sighting: abs(sighting.from_camera)))
            self.steps_unseen = self.misses = 0
        else:
            self.steps_unseen += 1
            self.misses += any(self.is_in_view(kart) for kart in karts)

    def is_in_view(self, kart: Kart) -> bool:
        return abs(self.position - kart.position) < CLEAR_VIEW and abs(kart.bearing(self.position)) < CLEAR_ANGLE

    def slide(self) -> None:
        self.velocity = direction(self.velocity) * max(abs(self.velocity) - PUCK_FRICTION * STEP, 0)
        free = self.position + self.velocity * STEP
        self.position = inside_rink(free)
        if self.position != free:
            outwards = direction(free - self.position)
            self.velocity -= (1 + WALL_BOUNCE) * max((self.velocity / outwards).real, 0) * outwards

    def bounce_off(self, kart: Kart) -> None:
        """The kart's own body hides many of its hits."""
        closing = kart.velocity - self.velocity
        if abs(self.position - kart.position) < TOUCH:
            away = direction(self.position - kart.position + closing * STEP / 2)  # as it was half a step ago
            self.velocity += max((closing / away).real, 0) * away
            self.position = kart.position + TOUCH * away

    def correct(self, sighting: Sighting) -> None:
        """A frame shows the puck's direction well, but its distance only when it is near."""
        error, distance = sighting.position - self.position, abs(sighting.from_camera)
        if self.is_lost or abs(error) > constants.SURPRISE + distance / 2:
            self.position, self.velocity = sighting.position, 0j
            return
        line_of_sight = direction(sighting.from_camera)
        error /= line_of_sight
        trust = 1 / (1 + (distance / constants.TRUSTED_RANGE) ** 2)
        self.position += complex(error.real * trust, error.imag) * line_of_sight
        push = complex(error.real * trust**2, error.imag) * line_of_sight / (STEP * (self.steps_unseen + 1))
        self.velocity += constants.VELOCITY_GAIN * push
        self.velocity = direction(self.velocity) * min(abs(self.velocity), PUCK_TOP_SPEED)
