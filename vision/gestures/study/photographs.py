"""The public sets of photographs, and what each of their labels means to us. docs/gestures.md credits them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from data.support.errors import UserError
from vision.gestures import Gesture


class Photograph(NamedTuple):
    path: Path
    label: str  # the set's own


def _labelled_by_folder(pattern: str) -> Callable[[Path], Iterator[Photograph]]:
    return lambda clone: (Photograph(path, path.parent.name) for path in clone.glob(pattern))


def _labelled_by_voc(clone: Path) -> Iterator[Photograph]:
    for path in clone.glob("images/*.jpg"):
        labels = {name.text for name in ElementTree.parse(path.with_suffix(".xml")).iterfind("object/name")}
        if len(labels) == 1:  # two hands that disagree have no right answer
            yield Photograph(path, str(labels.pop()))


def _labelled_by_yolo(clone: Path) -> Iterator[Photograph]:
    for path in clone.glob("*/images/IMG*.jpg"):
        yield Photograph(path, (path.parents[1] / "labels" / f"{path.stem}.txt").read_text().split()[0])


class PhotographSet(NamedTuple):
    name: str
    repository: str  # on GitHub
    walk: Callable[[Path], Iterator[Photograph]]
    gestures: dict[str, Gesture]  # any other label is a sign to reject
    left_out: tuple[str, ...] = ()

    def photographs(self, clones: Path) -> list[Photograph]:
        clone = clones / self.repository.partition("/")[2]
        found = sorted(photograph for photograph in self.walk(clone) if photograph.label not in self.left_out)
        if not found:
            raise UserError(f"{clone} holds no photographs. Clone https://github.com/{self.repository} there.")
        return found


DRONE = PhotographSet(
    "drone",
    "emrecandir9/custom-gesture-dataset",
    _labelled_by_folder("dataset/photos/hand/*/*.jpg"),
    {
        "take_off": Gesture.ONE,
        "closer": Gesture.TWO,
        "further": Gesture.TWO,  # two fingers, seen from the back of the hand
        "up": Gesture.THUMB,
        "palm": Gesture.PALM,
        "emergency": Gesture.FIST,
    },
    left_out=("land",),  # the same frames as "further"
)
ROOMS = PhotographSet(
    "rooms",
    "SubhiH/HandsDataset",
    _labelled_by_voc,
    {"0-hand": Gesture.FIST, "1-hand": Gesture.ONE, "2-hand": Gesture.TWO, "5-hand": Gesture.PALM},
)
DIGITS = PhotographSet(
    "digits",
    "ardamavi/Sign-Language-Digits-Dataset",
    _labelled_by_folder("Dataset/*/*.JPG"),
    {"1": Gesture.ONE, "2": Gesture.TWO, "5": Gesture.PALM},
)
HOMES = PhotographSet(
    "homes",
    "dwivedi1997/Hand-Gesture-YOLOv8",
    _labelled_by_yolo,
    {"2": Gesture.ONE, "4": Gesture.TWO},
    left_out=("0",),  # called "five", but it holds all kinds of signs
)
THUMBS = PhotographSet(
    "thumbs",
    "Anton-Augustsson/object-detection",
    _labelled_by_folder("training_hand_gestures/images/collectedimages/*/*.jpg"),
    {"thumbsup": Gesture.THUMB},
)
MOUSE = PhotographSet(
    "mouse",
    "Paarth01/Virtual-Mouse-By-Training-An-ML-Model",
    _labelled_by_folder("dataset/*/*.jpg"),
    {"index_finger": Gesture.ONE, "fist": Gesture.FIST},
)
SETS = (DRONE, ROOMS, DIGITS, HOMES, THUMBS, MOUSE)
