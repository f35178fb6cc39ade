"""Real sightings: PuckNet on the team's frames."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agents.sight.belief import TeamBelief
from agents.sight.gaze import choose_windows, second_looks
from agents.sight.sight import Seen, Sight
from agents.sight.sightings import Sightings
from agents.world import Karts, Puck, State, side_sign, unit
from data.camera import HEIGHT, WIDTH, Camera
from vision.detector import Detections, Detector
from vision.ground import locate

_KART_NUMBERS, _LARGEST_NUMBER = 14, 1e4
# In metres. They cover what a frame cannot show, such as a puck that is slightly off the ice.
_LEAST_RANGE_SPREAD, _LEAST_SIDE_SPREAD = 0.04, 0.02
_NO_FRAME, _NO_CAMERA = np.zeros((HEIGHT, WIDTH, 3), np.uint8), Camera(np.eye(4), np.eye(4))


def _is_sane(state: Any) -> bool:
    try:
        kart = state["kart"]
        parts = [*kart["location"], *kart["front"], *kart["velocity"], *kart["rotation"], kart["powerup"]["type"]]
        numbers = np.array(parts, float)
    except (KeyError, IndexError, TypeError, ValueError):
        return False
    return numbers.shape == (_KART_NUMBERS,) and bool((abs(numbers) < _LARGEST_NUMBER).all())


def _read_camera(states: Sequence[State], images: Sequence[Any], index: int) -> tuple[np.ndarray, Camera] | None:
    """None for a camera whose frame or matrices are missing or malformed. It counts as switched off."""
    try:
        frame, camera = np.asarray(images[index], np.uint8), Camera.from_state(states[index]["camera"])
        matrices = np.array(camera)
    except (KeyError, IndexError, TypeError, ValueError):
        return None
    is_whole = frame.shape == _NO_FRAME.shape and matrices.shape == (2, 4, 4)
    return (frame, camera) if is_whole and (abs(matrices) < _LARGEST_NUMBER).all() else None


class CameraSight(Sight):
    """It searches only where the puck can be, unless the detector has learned from whole frames alone."""

    agent_type = "image"

    def __init__(self, model: Path | None = None) -> None:
        self._detector = Detector(model)
        self._whole_frames = not self._detector.metadata.knows_windows
        self._detections: list[list[float] | None] = []  # the last pixel positions, for replays

    def new_match(self, team: int, num_players: int) -> None:
        self._sign, self._belief = side_sign(team), TeamBelief(side_sign(team))
        self._step = 0

    def can_use(self, player_state: Sequence[State]) -> bool:
        return all(map(_is_sane, player_state))

    def look(self, own: Karts, restarted: bool, player_state: Sequence[State], player_image: Sequence[Any]) -> Seen:
        readings = [_read_camera(player_state, player_image, index) for index in range(len(player_state))]
        usable = np.array([reading is not None for reading in readings])
        frames, cameras = zip(*(reading or (_NO_FRAME, _NO_CAMERA) for reading in readings))
        detections = self._detect(frames, cameras, self._belief.predict(own, restarted))
        self._step += 1
        return Seen(
            self._belief.correct(self._sightings(detections, Camera(*map(np.array, zip(*cameras))), own, usable))
        )

    def notes(self) -> dict[str, Any]:
        return {"detections": self._detections}

    def _detect(self, frames: Sequence[np.ndarray], cameras: Sequence[Camera], expected: Puck) -> Detections:
        if self._whole_frames:
            return self._detector(np.stack(frames))
        detections, windows = Detections.nothing(len(frames)), choose_windows(cameras, expected, self._sign, self._step)
        self._detector.search(frames, windows, into=detections)
        self._detector.search(frames, second_looks(windows, detections, expected), into=detections)
        return detections

    def _sightings(self, detections: Detections, cameras: Camera, own: Karts, usable: np.ndarray) -> Sightings:
        sign = self._sign
        with np.errstate(all="ignore"):
            poses = np.concatenate([own.position, own.heading]).T * sign
            located = locate(detections, cameras, poses, self._detector.metadata.calibration)
        usable = usable & np.isfinite(located).all(0)
        seen = detections.found & usable
        self._detections = [point.tolist() if found else None for point, found in zip(detections.on_screen, seen)]
        looking = unit(np.where(usable, cameras.view[:, 0, 2] + 1j * cameras.view[:, 2, 2], 0))
        camera, position, range_spread, side_spread = np.where(usable, located, 1)
        spreads = np.hypot(range_spread.real, _LEAST_RANGE_SPREAD), np.hypot(side_spread.real, _LEAST_SIDE_SPREAD)
        return Sightings(*(field[None] for field in (camera * sign, looking * sign, seen, position * sign, *spreads)))
