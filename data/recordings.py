"""Match recordings in the course's format: one pickled dict a step. Ours add a version, notes and labels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from data.camera import HEIGHT, WIDTH
from data.frames.labels import UNKNOWN, Label, check_label, check_numbers, label_from_geometry, label_from_mask
from data.rink import PAUSE_STEPS
from data.storage import pickles
from data.storage.files import check_version, growing_output
from data.storage.unpickling import MakeTensor
from data.support.errors import MALFORMED, UserError

VERSION = 1
TEAMS = ("team1", "team2")
_MOST_KARTS = 32


@contextmanager
def recording_writer(path: Path | str) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Yield a function that appends a frame. An earlier recording is replaced only by a finished one."""
    with growing_output(Path(path)) as target, ExitStack() as stack:
        file = cache(lambda: stack.enter_context(target.open("wb")))  # a match that never starts leaves no file
        yield lambda frame: pickles.dump(frame, file())


def stored_frames(path: Path, make_tensor: MakeTensor | None = None) -> Iterator[Any]:
    """Unchecked. A record is one frame, or a list of them, as `DataRecorder.data()` is."""
    for _, record in pickles.read_stream(path, make_tensor):
        yield from record if isinstance(record, list) else [record]


def read_recording(path: Path | str) -> Iterator[dict[str, Any]]:
    """Stream a recording, ours or the course's. It cannot run code; tensors come back as arrays."""
    path, number = Path(path), 0
    for number, frame in enumerate(stored_frames(path), 1):
        try:
            _check(frame)
        except MALFORMED as error:
            raise UserError(f"{path} is not a match recording: frame {number} has {error!r}.") from None
        check_version(path, frame.get("version", VERSION), VERSION)
        yield frame
    if not number:
        raise UserError(f"{path} is empty.")


def _check(frame: Any) -> None:
    soccer = frame["soccer_state"]
    karts = [player["kart"] for team in TEAMS for player in frame[f"{team}_state"]]
    points = [soccer["ball"]["location"], *(kart[key] for kart in karts for key in ("location", "front", "velocity"))]
    check_numbers(points, len(points), 3)
    check_numbers(soccer["score"], 2)
    for team in TEAMS:
        if not (isinstance(frame[f"{team}_state"], list) and 0 < len(frame[f"{team}_state"]) <= _MOST_KARTS):
            raise ValueError(f"a team that is not a list of 1 to {_MOST_KARTS} karts")
        for image in _images_of(frame, team):
            if image.dtype != np.uint8 or not image.size or image.ndim < 2 or image.shape[2:] not in ((), (3,), (4,)):
                raise ValueError(f"an image of {image.dtype} and shape {image.shape}")


def _images_of(frame: dict[str, Any], team: str) -> Any:
    images = frame.get(f"{team}_images")
    return () if images is None else images


def labelled_frames(path: Path) -> Iterator[tuple[np.ndarray, Label]]:
    """Every camera image in a recording, at 400x300, with the best label that the recording allows."""
    score, goal_step, found = None, -PAUSE_STEPS, False
    for step, frame in enumerate(read_recording(path)):
        if score is not None and list(frame["soccer_state"]["score"]) != score:
            goal_step = step
        score = list(frame["soccer_state"]["score"])
        for team in TEAMS:
            for index, image in enumerate(_images_of(frame, team)):
                found = True
                if step:  # the first images were drawn before the puck was put in place
                    try:
                        label = _label(frame, team, index, step - goal_step)
                        check_label(label)
                    except MALFORMED as error:
                        raise UserError(f"{path}: frame {step + 1} has a bad image or camera: {error!r}") from None
                    yield _full_size(image, "RGB"), label
    if not found:
        raise UserError(
            f"{path} has no images. Make a recording with them: "
            "`python -m tournament.runner our_agent AI -s FILE.pkl --record_images`."
        )


def _full_size(image: np.ndarray, mode: str) -> np.ndarray:
    resampling = Image.Resampling.BILINEAR if mode == "RGB" else Image.Resampling.NEAREST
    return np.asarray(Image.fromarray(np.asarray(image)).convert(mode).resize((WIDTH, HEIGHT), resampling))


def _label(frame: dict[str, Any], team: str, index: int, steps_since_goal: int) -> Label:
    player, ball = frame[f"{team}_state"][index], frame["soccer_state"]["ball"]
    if frame.get(f"{team}_labels") is not None:
        return frame[f"{team}_labels"][index]
    if frame.get(f"{team}_instances") is not None:
        return label_from_mask(_full_size(frame[f"{team}_instances"][index].astype(np.int32), "I"), player, ball)
    karts = [other["kart"] for side in TEAMS for other in frame[f"{side}_state"]]
    label = label_from_geometry(player, ball, karts, hidden=steps_since_goal < PAUSE_STEPS)
    if steps_since_goal == PAUSE_STEPS - 1:  # the puck is back already if the goal came early in its step
        label["puck_pixels"] = UNKNOWN
    return label
