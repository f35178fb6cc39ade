"""Give the rink's solid models the triangles that the course's have, in the same order.

SuperTuxKart 1.4 holds the same rink, exported again by a program that splits each quad another way. The physics
library searches for a contact point from a triangle's first corner. Under a flat puck every point is as good as any
other, so that order decides where friction acts, how much the puck spins, and where it stops.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tournament.setup.spm import Model, Part

_WALL_TOP_Y = 23.46287  # m above the invisible wall's own origin


def restore_rink(track: Path, wall: Path) -> None:
    """The course's own models come out as they went in."""
    models = {path: Model.read(path) for path in (track, wall)}
    _lower_and_uncover(models[wall].parts[0])
    for path, model in models.items():
        for part in model.parts:
            _split_quads_the_old_way(part.triangles)
        model.write(path)


def _split_quads_the_old_way(triangles: np.ndarray) -> None:
    """Every quad that is split as abc, acd becomes cda, bca."""
    for first, second in zip(triangles[::2], triangles[1::2]):
        (a, b, c), d = first.tolist(), int(second[2])
        if second.tolist() == [a, c, d]:
            first[:], second[:] = (c, d, a), (b, c, a)


def _lower_and_uncover(wall: Part) -> None:
    """Version 1.4 raised the wall and gave it a lid. Nothing flies so high, but it reorders the search for contacts."""
    too_high = wall.positions[:, 1] > _WALL_TOP_Y + 1
    wall.triangles = wall.triangles[~too_high[wall.triangles].all(axis=1)]
    wall.positions[too_high, 1] = _WALL_TOP_Y
