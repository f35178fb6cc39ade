"""Match recordings in the course's format: one pickled dict a step. Ours add a version, notes and labels."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from data import pickles
from data.camera import HEIGHT, WIDTH
from data.errors import UserError
from data.files import check_version
from data.labels import Label, label_from_geometry, label_from_mask

VERSION = 1
TEAMS = ("team1", "team2")
_PAUSE_STEPS = 30  # after a goal, while the puck is hidden


def read_recording(path: Path) -> Iterator[dict[str, Any]]:
    """Stream a recording, ours or the course's. It cannot run code; tensors come back as arrays."""
    number = 0
    for number, (_, frame) in enumerate(pickles.read_stream(path), 1):
        try:
            _check(frame)
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UserError(f"{path} is not a match recording: frame {number} has {error!r}.") from None
        check_version(path, frame.get("version", VERSION), VERSION)
        yield frame
    if not number:
        raise UserError(f"{path} is empty.")


def _check(frame: Any) -> None:
    soccer = frame["soccer_state"]
    karts = [player["kart"] for team in TEAMS for player in frame[f"{team}_state"]]
    points = [soccer["ball"]["location"], *(kart[key] for kart in karts for key in ("location", "front"))]
    if np.array(points, float).shape[1:] != (3,) or np.array(soccer["score"], int).shape != (2,):
        raise ValueError("a position or score of the wrong size")


def labelled_frames(path: Path) -> Iterator[tuple[np.ndarray, Label]]:
    """Every camera image in a recording, at 400x300, with the best label that the recording allows."""
    score, goal_step, found = None, -_PAUSE_STEPS, False
    for step, frame in enumerate(read_recording(path)):
        if score is not None and list(frame["soccer_state"]["score"]) != score:
            goal_step = step
        score = list(frame["soccer_state"]["score"])
        for team in TEAMS:
            images = frame.get(f"{team}_images")
            for index, image in enumerate(() if images is None else images):
                found = True
                if step:  # the first images were drawn before the puck was put in place
                    try:
                        yield _full_size(image, "RGB"), _label(frame, team, index, step - goal_step < _PAUSE_STEPS)
                    except (KeyError, IndexError, TypeError, ValueError) as error:
                        raise UserError(f"{path}: frame {step + 1} has a bad image or camera: {error!r}") from None
    if not found:
        raise UserError(
            f"{path} has no images. Make a recording with them: "
            "`python -m tournament.runner our_agent AI -s FILE.pkl --record_images`."
        )


def _full_size(image: np.ndarray, mode: str) -> np.ndarray:
    resampling = Image.Resampling.BILINEAR if mode == "RGB" else Image.Resampling.NEAREST
    return np.asarray(Image.fromarray(np.asarray(image)).convert(mode).resize((WIDTH, HEIGHT), resampling))


def _label(frame: dict[str, Any], team: str, index: int, paused: bool) -> Label:
    player, ball = frame[f"{team}_state"][index], frame["soccer_state"]["ball"]
    if frame.get(f"{team}_labels") is not None:
        return frame[f"{team}_labels"][index]
    if frame.get(f"{team}_instances") is not None:
        return label_from_mask(_full_size(frame[f"{team}_instances"][index].astype(np.int32), "I"), player, ball)
    karts = [other["kart"] for side in TEAMS for other in frame[f"{side}_state"]]
    return label_from_geometry(player, ball, karts, hidden=paused)
