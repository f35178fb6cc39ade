"""Where to look for a lost puck: the cell of the rink that no camera has covered for longest."""

from __future__ import annotations

import numpy as np

from agents.sight.sightings import Sightings, in_view
from agents.world import to_local
from data import rink

_CELLS = rink.inside((np.linspace(-37, 37, 5)[:, None] + 1j * np.linspace(-55, 55, 7)).ravel(), 5).astype(np.complex64)
_FIRST_AGE_STEPS = 50  # that every cell is given when the puck is lost
_STEPS_A_METRE = 0.5  # so that cells near where the puck should be come first
_VIEW_SHARE, _VIEW_METRES = 0.9, 50  # of a camera's view that counts as covered


class Search:
    def __init__(self, matches: int) -> None:
        self._age = np.zeros((matches, len(_CELLS)), np.float32)  # steps since a camera covered each cell

    def reset(self, matches: np.ndarray | slice) -> None:
        self._age[matches] = _FIRST_AGE_STEPS

    def next_cell(self, sightings: Sightings, lost: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """For each match whose puck is `lost`. `expected` is where it was heading."""
        cells = np.zeros(lost.shape, complex)
        self.reset(~lost)
        if lost.any():
            local = to_local(_CELLS - sightings.camera[lost, :, None], sightings.looking[lost, :, None])
            age = self._age[lost] = (self._age[lost] + 1) * ~in_view(local, _VIEW_SHARE, _VIEW_METRES).any(1)
            cells[lost] = _CELLS[(age - _STEPS_A_METRE * abs(_CELLS - expected[lost, None])).argmax(1)]
        return cells
