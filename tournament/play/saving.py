"""Keeps a match's frames, and writes them as a recording when the person asks."""

from __future__ import annotations

from datetime import datetime
from itertools import count
from pathlib import Path

from data.recordings import TEAMS, recording_writer
from data.storage.files import atomic_path
from data.support.errors import UserError
from tournament.match.loop import Step
from tournament.match.recording import Frame, frame_of
from tournament.play.drivers import Person


class Tape:
    """An observer of one match."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._frames: list[Frame] = []
        self._path: Path | None = None

    def __call__(self, step: Step) -> None:
        frame = frame_of(step, images=False, labels=False)
        for team, side in zip(TEAMS, step.sides):  # so that imitation can learn from the person alone
            frame[f"{team}_is_person"] = [isinstance(controller, Person) for controller in side.controllers]
        self._frames.append(frame)

    def save(self) -> Path:
        """Saving one match again makes its file longer. No other file is ever replaced."""
        if not self._frames:
            raise UserError("There is nothing to save yet.")
        path = self._path or self._free_name()
        try:
            with atomic_path(path) as partial, recording_writer(partial) as write:
                for frame in self._frames:
                    write(frame)
        except OSError as error:
            raise UserError(f"The recording could not be saved ({error}). It is kept until the next match.") from None
        self._path = path
        return path

    def _free_name(self) -> Path:
        stem = f"play-{datetime.now():%Y%m%d-%H%M%S}"
        names = (self._folder / (f"{stem}-{number}.pkl" if number > 1 else f"{stem}.pkl") for number in count(1))
        return next(name for name in names if not name.exists())
