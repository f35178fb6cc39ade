"""What an expert saw and did in one match, from a recording or from a lesson."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agents.sight.rows import scene_from_rows
from agents.sight.truth import NOT_YET_SEEN
from agents.teams.one_network import kart_rows
from agents.world import CONTROLS, Scene, State, side_sign
from data.recordings import TEAMS, read_recording
from data.rink import PUCK_HIDDEN_Y
from data.support.errors import MALFORMED, UserError
from tournament.entrants.actions import InvalidReply, read_actions
from tournament.replay.scenes import SIDES

UNKNOWN = (np.nan,) * len(CONTROLS)


class Demonstration(NamedTuple):
    """One side of one match. The arrays have a row for each step."""

    side: int
    own: np.ndarray  # (steps, karts, ROW_SIZE)
    opponents: np.ndarray
    puck: np.ndarray  # (steps, 3)
    controls: np.ndarray  # (steps, karts, CONTROLS); NaN where there is nothing to learn from
    score: tuple[int, int]  # at the end, with this side's goals first

    def scene(self) -> Scene:
        """With each step as a match of its own."""
        sign = np.full(len(self.puck), side_sign(self.side))
        positions = (self.puck[:, 0] + 1j * self.puck[:, 2]) * sign
        return scene_from_rows(self.own, self.opponents, self.puck, sign, np.append(NOT_YET_SEEN, positions[:-1]))

    def is_usable(self) -> np.ndarray:
        """For each step and kart. The karts are pinned after a goal, so what they are told then means nothing."""
        return ~np.isnan(self.controls).any(-1) & (self.puck[:, 1:2] < PUCK_HIDDEN_Y)


class Notebook:
    """Gathers a demonstration, step by step."""

    def __init__(self, side: int) -> None:
        self.side = side
        self._steps: list[tuple[Any, ...]] = []

    def note(self, own: list[State], opponents: list[State], soccer: State, controls: Sequence[Any]) -> None:
        self._steps.append((kart_rows(own), kart_rows(opponents), soccer["ball"]["location"], controls))
        self._score = soccer["score"]

    def demonstration(self) -> Demonstration:
        own, opponents, puck, controls = (np.array(column, np.float32) for column in zip(*self._steps))
        is_whole = np.isfinite(own.sum((1, 2)) + opponents.sum((1, 2)) + puck.sum(1))
        controls[~is_whole] = np.nan
        score = int(self._score[self.side]), int(self._score[1 - self.side])
        return Demonstration(
            self.side, np.nan_to_num(own), np.nan_to_num(opponents), np.nan_to_num(puck), controls, score
        )


def _controls_in(frame: dict[str, Any], side: int) -> list[tuple[Any, ...]]:
    """The engine's AI leaves empty actions. Where a person played, only that person's karts count."""
    team, actions = TEAMS[side], list(frame["actions"])[side::2]
    karts = len(frame[f"{team}_state"])
    has_person = any(any(frame.get(f"{either}_is_person", ())) for either in TEAMS)
    is_wanted = frame.get(f"{team}_is_person", [False] * karts) if has_person else [True] * karts
    return [
        controls if is_wanted[kart] and kart < len(actions) and actions[kart] else UNKNOWN
        for kart, controls in enumerate(read_actions(actions, karts, {}))
    ]


def _demonstrations_in(path: Path, sides: Sequence[int]) -> list[Demonstration]:
    notebooks = [Notebook(side) for side in sides]
    try:
        for frame in read_recording(path):
            for notebook in notebooks:
                own, opponents = (frame[f"{TEAMS[side]}_state"] for side in (notebook.side, 1 - notebook.side))
                notebook.note(own, opponents, frame["soccer_state"], _controls_in(frame, notebook.side))
        return [notebook.demonstration() for notebook in notebooks]
    except (*MALFORMED, InvalidReply) as error:
        raise UserError(f"{path} has a frame whose karts or actions cannot be read: {error!r}") from None


def recordings_in(places: Sequence[Path]) -> list[Path]:
    """A folder stands for the recordings in it and below it."""
    paths = []
    for place in places:
        found = [path for pattern in ("*.pkl", "*.pkl.gz") for path in place.rglob(pattern) if path.name[0] != "."]
        if not (found or place.is_file()):
            raise UserError(f"{place} is neither a recording nor a folder with .pkl recordings.")
        paths += sorted(found) or [place]
    return list({path.resolve(): path for path in paths}.values())


def recorded_demonstrations(paths: Sequence[Path], side: str | None) -> Iterator[Demonstration]:
    sides = [SIDES.index(side)] if side else [0, 1]
    for path in paths:
        yield from (found for found in _demonstrations_in(path, sides) if found.is_usable().any())
