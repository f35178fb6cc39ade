"""What the page may send: a JSON object whose `type` names one of these records, with that record's fields."""

from __future__ import annotations

import json
from base64 import b64decode
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from data.support.errors import MALFORMED, UserError
from tournament.engine.game import Controls
from vision.gestures import Gesture, Reading

LONGEST = 2**20  # characters; a webcam's frame takes about 20,000
_FARTHEST = 1000.0  # m


class Drive(NamedTuple):
    controls: Controls
    number: int  # comes back with the first picture that shows these controls


class Command(str, Enum):
    PAUSE = "pause"
    RESUME = "resume"
    REMATCH = "rematch"
    SAVE = "save"


class Signal(NamedTuple):
    gesture: Gesture


class Mark(NamedTuple):
    point: complex | None


class Look(NamedTuple):
    """A webcam's frame to read."""

    jpeg: bytes


class Learn(NamedTuple):
    """A webcam's frame that shows this gesture, or none."""

    jpeg: bytes
    gesture: Gesture | None


class HandCommand(str, Enum):
    OPEN = "open"
    NEW_LESSON = "new_lesson"
    TRAIN = "train"
    ASK_PROGRESS = "ask_progress"
    USE_DEFAULT = "use_default"
    USE_PERSONAL = "use_personal"
    KEEP = "keep"


ForMatch = Drive | Command | Signal | Mark
ForHands = Look | Learn | HandCommand


class Answer(NamedTuple):
    """What the gesture reader says to each message that is for it."""

    reading: Reading | None = None
    reader: str | None = None  # "default" or "personal"
    has_personal: bool = False
    sees_hand: bool = False  # in a lesson's frame
    learned: float = 0.0  # the share of the frames that this gesture needs
    trained: float | None = None  # the share of the training that is done, while it runs
    notice: str = ""
    failed: bool = False


def _number(value: Any, low: float, high: float) -> float:
    if not low <= value <= high:  # which NaN is not
        raise ValueError(f"{value} is not between {low:g} and {high:g}")
    return float(value)


def _drive(fields: dict[str, Any]) -> Drive:
    buttons = [bool(_number(fields[name], 0, 1)) for name in Controls._fields[2:]]
    controls = Controls(_number(fields["steer"], -1, 1), _number(fields["acceleration"], 0, 1), *buttons)
    return Drive(controls, int(_number(fields["number"], 0, 2**53)))


def _mark(fields: dict[str, Any]) -> Mark:
    if fields["point"] is None:
        return Mark(None)
    x, z = (_number(value, -_FARTHEST, _FARTHEST) for value in fields["point"])
    return Mark(complex(x, z))


def _learn(fields: dict[str, Any]) -> Learn:
    gesture = None if fields["gesture"] is None else Gesture(fields["gesture"])
    return Learn(b64decode(fields["jpeg"], validate=True), gesture)


_READERS: dict[str, Callable[[dict[str, Any]], ForMatch | ForHands]] = {
    "drive": _drive,
    "command": lambda fields: Command(fields["name"]),
    "signal": lambda fields: Signal(Gesture(fields["gesture"])),
    "mark": _mark,
    "look": lambda fields: Look(b64decode(fields["jpeg"], validate=True)),
    "learn": _learn,
    "hands": lambda fields: HandCommand(fields["name"]),
}


def read_message(text: str | bytes) -> ForMatch | ForHands:
    try:
        if len(text) > LONGEST:
            raise ValueError(f"it has over {LONGEST:,} characters")
        fields = json.loads(text)
        return _READERS[fields["type"]](fields)
    except (*MALFORMED, RecursionError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise UserError(f"A malformed message was ignored: {cause:.120}.") from None
