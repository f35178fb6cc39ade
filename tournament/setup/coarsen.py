"""Karts with fewer triangles. Most of theirs are smaller than a pixel, and a CPU spends as long on each as on 16."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tournament.setup.spm import Model, Part

_CELL = 0.03  # m: about two pixels of a kart in its own camera


def coarsen(path: Path) -> None:
    """The corners in each cell of a grid move to their mean, and the triangles that then have no area are dropped."""
    model = Model.read(path)
    positions = np.concatenate([part.positions for part in model.parts])
    cells = np.unique(np.floor(positions / _CELL), axis=0, return_inverse=True)[1].ravel()
    means = np.stack([np.bincount(cells, axis) for axis in positions.T], 1) / np.bincount(cells)[:, None]
    ends = np.cumsum([len(part.positions) for part in model.parts])
    model.parts = [_coarse_part(part, own, means) for part, own in zip(model.parts, np.split(cells, ends))]
    model.write(path)


def _coarse_part(part: Part, cells: np.ndarray, means: np.ndarray) -> Part:
    first, second, third = cells[part.triangles].T
    with_area = part.triangles[(first != second) & (second != third) & (third != first)]
    # The engine measures a kart's body by its model. So the outermost corners stay, in triangles of no size.
    used = np.unique(part.triangles)
    outermost = used[[*part.positions[used].argmin(0), *part.positions[used].argmax(0)]]
    kept, triangles = np.unique(with_area, return_inverse=True)
    points = np.repeat(len(kept) + np.arange(len(outermost)), 3)
    return Part(
        part.material,
        np.concatenate([means[cells[kept]], part.positions[outermost]]),
        [part.looks[vertex] for vertex in (*kept, *outermost)],
        np.concatenate([triangles.ravel(), points]).reshape(-1, 3),
    )
