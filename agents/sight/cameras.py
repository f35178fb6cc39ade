"""Real sightings: PuckNet on the team's frames."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agents.sight.sightings import Sightings
from agents.world import State, read_karts, unit
from data.camera import HEIGHT, WIDTH, Camera
from vision.detector import Detector
from vision.ground import locate


class Cameras:
    def __init__(self, model: Path | None = None) -> None:
        self._detector = Detector(model)
        self.detections: list[list[float] | None] = []  # the last pixel positions, for replays

    def look(self, states: Sequence[State], images: Sequence[Any], sign: int) -> Sightings:
        """A camera whose frame or matrices are missing or malformed counts as switched off."""
        frames = np.zeros((len(states), HEIGHT, WIDTH, 3), np.uint8)
        matrices = np.tile(np.eye(4), (2, len(states), 1, 1))
        usable = np.zeros(len(states), bool)
        for index, state in enumerate(states):
            try:
                frames[index], matrices[:, index] = images[index], Camera.from_state(state["camera"])
                usable[index] = np.shape(images[index]) == frames.shape[1:]
            except (KeyError, IndexError, TypeError, ValueError):
                continue
        detections = self._detector(frames)
        with np.errstate(all="ignore"):
            poses = np.concatenate(read_karts(states, 1)[:2]).T
            located = locate(detections, Camera(*matrices), poses, self._detector.about["calibration"])
        usable &= np.isfinite(located).all(0)
        seen = detections.found & usable
        self.detections = [point.tolist() if found else None for point, found in zip(detections.on_screen, seen)]
        looking = unit(np.where(usable, matrices[0, :, 0, 2] + 1j * matrices[0, :, 2, 2], 0))
        camera, position, range_spread, side_spread = (np.where(usable, field, 1) for field in located)
        # The floors cover what a frame cannot show, such as a puck that is slightly off the ice.
        spreads = np.hypot(range_spread, 0.04), np.hypot(side_spread, 0.02)
        return Sightings(*(field[None] for field in (camera * sign, looking * sign, seen, position * sign, *spreads)))
