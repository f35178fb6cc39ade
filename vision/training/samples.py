"""Turns a stored frame into a training sample. `crop` and `augment` then vary whole batches of them."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from PIL import Image, ImageFilter

from data.camera import HEIGHT, WIDTH
from data.frames import targets
from data.frames.labels import NO_WORLD, VISIBLE_PIXELS
from data.shards import decode_image
from vision.contract import Target
from vision.evaluation.degradations import compressed

Sample = tuple[np.ndarray, Target]  # an image, and a target that holds NumPy values
_FAR_PIXELS = 5  # a whole puck this small is still worth finding
_FARTHEST_OFF_SCREEN = 100  # pixels; the centre of a puck beside the camera projects much further
_SHARPENED, _COMPRESSED = 0.04, 0.1  # shares of the frames


def roughen(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Imitate other people's frames, which may be sharper than the software renderer's, or compressed."""
    if rng.random() < _SHARPENED:
        image = image.filter(ImageFilter.SHARPEN)
    if rng.random() < _COMPRESSED:
        image = compressed(image, quality=int(rng.integers(30, 85)))
    return image


def target_of(frame: dict[str, Any], with_rink: bool = True) -> Any:
    """A whole frame's `Target`, in NumPy values. The goals and landmarks take most of the time."""
    pixels = frame["puck_pixels"]
    centre = np.clip(frame["centre"], -_FARTHEST_OFF_SCREEN, np.add((WIDTH, HEIGHT), _FARTHEST_OFF_SCREEN))
    present = pixels > VISIBLE_PIXELS or (pixels >= _FAR_PIXELS and "half_hidden" not in frame["tags"])
    values = {
        "present": present,
        "certain": present or pixels == 0,
        "centre": centre,
        "log_depth": np.log(max(frame["depth"], 0.5)),
        "has_depth": NO_WORLD not in frame["tags"],
        "extremes": frame["extremes"] or [centre] * 4,
        "has_extremes": frame["extremes"] is not None,
        "goals": targets.goal_boxes(frame) if with_rink else np.zeros((2, 5)),
        "landmarks": targets.landmarks(frame) if with_rink else np.zeros((3, 2)),
        "team": frame["team"],
    }
    return Target._make(np.asarray(values[name], np.float32) for name in Target._fields)


def sample_of(frame: dict[str, Any], rng: np.random.Generator, with_rink: bool = True) -> Sample:
    return np.asarray(roughen(decode_image(frame), rng)), target_of(frame, with_rink)


def stack(samples: list[Sample]) -> tuple[torch.Tensor, Target]:
    images, labels = zip(*samples)
    columns = (torch.from_numpy(np.array(column, np.float32)) for column in zip(*labels))
    return torch.from_numpy(np.stack(images)), Target(*columns)
