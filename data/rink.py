"""The rink's geometry. A point on the ice is the complex number x + iz, in metres. Red attacks +z."""

from __future__ import annotations

import numpy as np

from data.support.arrays import Array, library_of, like

TRACK = "icy_soccer_field"  # the engine's name for the rink
STEP_SECONDS = 0.1
PAUSE_STEPS = 30  # after a goal, while the karts are frozen and the puck is hidden
GOAL_Z = 64.5
GOAL_HALF_WIDTH = 10.5
GOAL_HEIGHT = 8.0
GOAL_BACK_Z = 79.3
PUCK_RADIUS = 0.895
PUCK_HEIGHT = 0.72
PUCK_FRICTION = 2.45  # m/s² by which a free puck slows
PUCK_HIDDEN_Y = 6.68  # the engine reports the puck above this in the pause after a goal, and at no other time
PUCK_REST_Y = 0.37  # height of a resting puck's centre

# The course's layout. Set-up writes it into the game data.
PUCK_DROP = -0.48 + 0.58j  # where the puck falls after a goal
KICKOFF_SLOTS = (  # red's and blue's, in the order of each team's karts
    (-6.74 - 56.04j, -0.01 - 53.06j, 5.39 - 56.06j, 4.12 - 53.06j, 1.75 - 56.06j, -2.37 - 56.06j, -4.38 - 53.18j),
    (-6.54 + 55.07j, -0.05 + 52.18j, 6.62 + 55.14j, 4.77 + 52.18j, 2.91 + 55.14j, -1.91 + 55.07j, -4.68 + 52.18j),
)
ITEM_BOXES = {-0.36 - 23.67j: -30.0, -0.36 + 23.33j: -210.0, -33.29 + 0.19j: 210.0}  # each place's heading, in degrees
BIG_NITRO = {31.71 + 0.19j: 30.0}

# One quarter of the boards, from the side to the end; the others are its mirror images.
CORNER = np.array([45.99 + 40.41j, 39.99 + 52.31j, 33.99 + 58.24j, 21.98 + 64.35j])
_EDGES = np.array([CORNER[0].real, *CORNER, 1j * CORNER[-1].imag])
WALL_NORMALS = -1j * np.diff(_EDGES) / abs(np.diff(_EDGES))  # pointing out of the rink
WALL_OFFSETS = (_EDGES[:-1] * WALL_NORMALS.conj()).real.copy()
_WALLS = WALL_OFFSETS, WALL_NORMALS.real.copy(), WALL_NORMALS.imag.copy()


def nearest_wall(points: Array) -> tuple[Array, Array]:
    """Each point's distance to the boards (negative outside them) and their outward normal there."""
    xp = library_of(points)
    offsets, normals_x, normals_z = (like(column, points) for column in _WALLS)
    x, z = points.real, points.imag
    gaps = offsets - abs(x)[..., None] * normals_x - abs(z)[..., None] * normals_z
    wall = gaps.argmin(-1)
    return xp.amin(gaps, -1), xp.copysign(normals_x[wall], x) + 1j * xp.copysign(normals_z[wall], z)


def inside(points: np.ndarray, margin: float) -> np.ndarray:
    """The points, moved where needed to lie `margin` metres within the boards."""
    for _ in range(2):  # a point beyond a corner is outside two boards
        gap, normal = nearest_wall(points)
        points = points + normal * np.minimum(gap - margin, 0)
    return points


def random_points(rng: np.random.Generator, count: int, margin: float) -> np.ndarray:
    return inside(rng.uniform(-46, 46, count) + 1j * rng.uniform(-GOAL_Z, GOAL_Z, count), margin)


def outline() -> np.ndarray:
    half = np.concatenate([CORNER, -CORNER.conj()[::-1]])
    return np.concatenate([half, -half])
