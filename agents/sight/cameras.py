"""Real sightings: PuckNet on the team's frames."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agents.sight.belief import TeamBelief
from agents.sight.sight import Seen, Sight
from agents.sight.sightings import Sightings
from agents.world import Karts, State, read_karts, side_sign, unit
from data.camera import HEIGHT, WIDTH, Camera
from vision.detector import Detector
from vision.ground import locate

_KART_NUMBERS, _LARGEST_NUMBER = 14, 1e4
# In metres. They cover what a frame cannot show, such as a puck that is slightly off the ice.
_LEAST_RANGE_SPREAD, _LEAST_SIDE_SPREAD = 0.04, 0.02


def _is_sane(state: Any) -> bool:
    try:
        kart = state["kart"]
        parts = [*kart["location"], *kart["front"], *kart["velocity"], *kart["rotation"], kart["powerup"]["type"]]
        numbers = np.array(parts, float)
    except (KeyError, IndexError, TypeError, ValueError):
        return False
    return numbers.shape == (_KART_NUMBERS,) and bool((abs(numbers) < _LARGEST_NUMBER).all())


class CameraSight(Sight):
    agent_type = "image"

    def __init__(self, model: Path | None = None) -> None:
        self._detector = Detector(model)
        self._detections: list[list[float] | None] = []  # the last pixel positions, for replays

    def new_match(self, team: int, num_players: int) -> None:
        self._sign, self._belief = side_sign(team), TeamBelief(side_sign(team))

    def can_use(self, player_state: Sequence[State]) -> bool:
        return all(map(_is_sane, player_state))

    def look(self, own: Karts, restarted: bool, player_state: Sequence[State], player_image: Sequence[Any]) -> Seen:
        return Seen(self._belief.update(own, restarted, self._sightings(player_state, player_image, self._sign)))

    def notes(self) -> dict[str, Any]:
        return {"detections": self._detections}

    def _sightings(self, states: Sequence[State], images: Sequence[Any], sign: int) -> Sightings:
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
            located = locate(detections, Camera(*matrices), poses, self._detector.metadata.calibration)
        usable &= np.isfinite(located).all(0)
        seen = detections.found & usable
        self._detections = [point.tolist() if found else None for point, found in zip(detections.on_screen, seen)]
        looking = unit(np.where(usable, matrices[0, :, 0, 2] + 1j * matrices[0, :, 2, 2], 0))
        camera, position, range_spread, side_spread = (np.where(usable, field, 1) for field in located)
        spreads = np.hypot(range_spread, _LEAST_RANGE_SPREAD), np.hypot(side_spread, _LEAST_SIDE_SPREAD)
        return Sightings(*(field[None] for field in (camera * sign, looking * sign, seen, position * sign, *spreads)))
