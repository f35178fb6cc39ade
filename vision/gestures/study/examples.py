"""Photographs with the hands found in them. Finding takes minutes, so what was found is kept."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from data.storage.weights import load_weights, save_weights
from vision.gestures import Gesture
from vision.gestures.edges import edge_map
from vision.gestures.fitting import Progress
from vision.gestures.frames import as_picture, read_frame
from vision.gestures.hands.finder import HandFinder
from vision.gestures.hands.joints import Hand
from vision.gestures.study.photographs import Photograph, PhotographSet

_KIND = "list of hands"
_PACKAGE = Path(__file__).parents[1]
_FINDING_CODE = (*sorted(_PACKAGE.glob("hands/*.py")), _PACKAGE / "edges.py", _PACKAGE / "frames.py")


class Example(NamedTuple):
    set_name: str
    photograph: Photograph
    gesture: Gesture | None
    views: list[Hand]
    edge_maps: list[np.ndarray]  # one for each view

    @property
    def is_exam(self) -> bool:
        """The readers were designed by looking at a third of each set, so only the rest is scored."""
        return zlib.crc32(self.photograph.path.name.encode()) % 3 != 0


def recording_of(photograph: Photograph) -> str:
    """The frames of a recording have one name, followed by their number."""
    return photograph.path.stem.rstrip("0123456789")


def find_hands(
    source: PhotographSet, photographs: Sequence[Photograph], cache: Path, progress: Progress, as_video: bool = False
) -> list[Example]:
    """`as_video` follows the hand through each recording, as in play. Otherwise each photograph stands alone."""
    file = cache / f"{source.name}-{_fingerprint(photographs, as_video)}.npz"
    if not file.exists():
        save_weights(file, _KIND, {}, _look_at(photographs, as_video, progress))
    _, found = load_weights(file, _KIND)
    examples = [Example(source.name, each, source.gestures.get(each.label), [], []) for each in photographs]
    for row, index in enumerate(found["photograph"]):
        examples[index].views.append(Hand(*(found[field][row] for field in Hand._fields)))
        examples[index].edge_maps.append(found["edge_map"][row])
    return examples


def _fingerprint(photographs: Sequence[Photograph], as_video: bool) -> str:
    """Changes with the photographs, and with the code that looks at them."""
    digest = hashlib.sha256(bytes([as_video]))
    for path in (*_FINDING_CODE, *(photograph.path for photograph in photographs)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _look_at(photographs: Sequence[Photograph], as_video: bool, progress: Progress) -> dict[str, np.ndarray]:
    """Columns with a row for each view of a hand."""
    finder, rows = HandFinder(), []
    for index, photograph in enumerate(photographs):
        if not as_video or recording_of(photograph) != recording_of(photographs[index - 1]):
            finder.forget()
        picture = as_picture(read_frame(photograph.path))
        rows += [(index, edge_map(picture, view), *view) for view in finder.find(picture)]
        progress((index + 1) / len(photographs))
    names = ("photograph", "edge_map", *Hand._fields)
    return {name: np.array([row[column] for row in rows]) for column, name in enumerate(names)}
