"""A match as arrays: all that a replay, a plot or a statistic needs, without the cameras."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from data.recordings import read_recording
from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.match.loop import Step
from tournament.replay.notes import MOST_VALUES, Notes
from tournament.replay.scenes import Scene, scene_of, scene_of_step

# A clip is rounded to these as it is made, so that packing it loses nothing.
STEPS_A_METRE = 100
STEPS_A_TURN = 720
STEPS_A_CONTROL = 100
_FARTHEST = 300.0  # m; centimetres up to here fit in 16 bits

# A team's notes: `belief`, `states` and `detections` have an entry a step, and so has each list in `values`.
NoteColumns = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Clip:
    """Points are complex numbers x + iz in the world's frame. Karts alternate red, blue, as players do."""

    names: tuple[str, str]
    score: np.ndarray  # (steps, 2)
    puck: np.ndarray  # (steps,)
    puck_hidden: np.ndarray  # (steps,), during a goal's pause
    positions: np.ndarray  # (steps, karts)
    headings: np.ndarray  # (steps, karts), of length 1
    controls: np.ndarray  # (steps, karts, 7), in the order of `Controls`; zeros where they are not known
    controls_known: tuple[bool, ...]  # for each kart; not for the engine's AI
    notes: tuple[NoteColumns, NoteColumns]  # empty unless the match asked for notes
    first_step: int = 0  # the match's number for the first row
    remark: str = ""  # shown above the replay: a forfeit, for instance

    def __len__(self) -> int:
        return len(self.puck)

    def control(self, name: str) -> np.ndarray:
        """One of the `Controls`, with the shape (steps, karts)."""
        return self.controls[..., Controls._fields.index(name)]


class ClipRecorder:
    """An observer of a match: `match.play([recorder])`, and then `recorder.clip()`."""

    def __init__(self) -> None:
        self._scenes: list[Scene] = []

    def __call__(self, step: Step) -> None:
        self._scenes.append(scene_of_step(step))

    def clip(self, remark: str = "") -> Clip | None:
        """None if the match ended before its first step."""
        return clip_of(self._scenes, remark=remark) if self._scenes else None


def read_clip(recording: Path | str) -> Clip:
    """The clip of a recording, ours or the course's."""
    return clip_of([scene_of(frame) for frame in read_recording(Path(recording))])


def clip_of(scenes: Sequence[Scene], first_step: int = 0, remark: str = "") -> Clip:
    if len({len(scene.karts) for scene in scenes}) != 1:
        raise UserError("A replay shows one match, and the number of karts in this recording changes.")
    karts = [scene.karts for scene in scenes]
    controls = np.array([[kart.controls or Controls() for kart in row] for row in karts], float)
    red_notes, blue_notes = (_columns([scene.notes[team] for scene in scenes]) for team in (0, 1))
    return Clip(
        names=scenes[0].names,
        score=np.array([scene.score for scene in scenes]).clip(0, 2**15 - 1),
        puck=_round_points([scene.puck for scene in scenes]),
        puck_hidden=np.array([scene.puck_hidden for scene in scenes]),
        positions=_round_points([[kart.position for kart in row] for row in karts]),
        headings=headings_from(turn_steps(np.array([[kart.heading for kart in row] for row in karts]))),
        controls=_round_controls(controls),
        controls_known=tuple(any(kart.controls is not None for kart in column) for column in zip(*karts)),
        notes=(red_notes, blue_notes),
        first_step=first_step,
        remark=remark,
    )


def turn_steps(headings: np.ndarray) -> np.ndarray:
    return np.rint(np.angle(headings) * STEPS_A_TURN / (2 * np.pi)) % STEPS_A_TURN


def headings_from(steps: np.ndarray) -> np.ndarray:
    return np.exp(2j * np.pi * steps / STEPS_A_TURN)


def _round_points(points: Iterable[Any]) -> np.ndarray:
    pairs = np.nan_to_num(np.array(points, complex).view(float)).clip(-_FARTHEST, _FARTHEST)
    return (np.rint(pairs * STEPS_A_METRE) / STEPS_A_METRE).view(complex)


def _round_controls(controls: np.ndarray) -> np.ndarray:
    """Nothing is rounded to zero, because the least throttle overrides the brake."""
    steps = np.rint(np.nan_to_num(controls).clip(-1, 1) * STEPS_A_CONTROL)
    return np.where(steps == 0, np.sign(np.nan_to_num(controls)), steps) / STEPS_A_CONTROL


def _columns(steps: Sequence[Notes | None]) -> NoteColumns:
    if not any(steps):
        return {}
    names = list(dict.fromkeys(name for notes in steps if notes for name in notes.values))[:MOST_VALUES]
    return {
        "belief": [notes and notes.belief for notes in steps],
        "states": [notes and notes.states for notes in steps],
        "detections": [notes and notes.detections for notes in steps],
        "values": {name: [notes and notes.values.get(name) for notes in steps] for name in names},
    }
