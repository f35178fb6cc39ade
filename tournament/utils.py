"""The recorders that scripts written for the course's kit import. Pass one to `tournament.runner.Match.run`."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from enum import IntEnum
from pathlib import Path
from typing import IO, Any

import numpy as np

from data.recordings import stored_frames
from data.storage import pickles
from data.storage.files import growing_output

Frame = dict[str, Any]
_IMAGES = ("team1_images", "team2_images")


class Team(IntEnum):
    RED = 0
    BLUE = 1


class BaseRecorder:
    """It is called once a step. `first & second` calls both, and either may be None."""

    def __call__(
        self,
        team1_state: Any,
        team2_state: Any,
        soccer_state: Any,
        actions: Any,
        team1_images: Any = None,
        team2_images: Any = None,
        **extras: Any,  # what our own recordings add, so that `recorder(**frame)` takes them too
    ) -> None:
        states = {"team1_state": team1_state, "team2_state": team2_state, "soccer_state": soccer_state}
        self.record({**states, "actions": actions, "team1_images": team1_images, "team2_images": team2_images})

    def record(self, frame: Frame) -> None:
        raise NotImplementedError

    def __and__(self, other: Callable[..., None] | None) -> MultiRecorder:
        return MultiRecorder(self, other)

    __rand__ = __and__


class MultiRecorder(BaseRecorder):
    def __init__(self, *recorders: Callable[..., None] | None) -> None:
        self.recorders = [recorder for recorder in recorders if recorder is not None]

    def __call__(self, *arguments: Any, **named: Any) -> None:
        for recorder in self.recorders:
            recorder(*arguments, **named)


def _kept(frame: Frame, with_images: bool) -> Frame:
    return {key: value for key, value in frame.items() if with_images or key not in _IMAGES}


class DataRecorder(BaseRecorder):
    """Keeps the frames in memory."""

    def __init__(self, record_images: bool = False) -> None:
        self._record_images = record_images
        self.reset()

    def record(self, frame: Frame) -> None:
        self._data.append(_kept(frame, self._record_images))

    def data(self) -> list[Frame]:
        return self._data

    def reset(self) -> None:
        self._data: list[Frame] = []


class _FileRecorder(BaseRecorder):
    """Its file is finished by `close`, or else when the recorder is dropped or the program ends."""

    def __init__(self) -> None:
        self._owned = ExitStack()
        self.close = weakref.finalize(self, self._owned.close)


class StateRecorder(_FileRecorder):
    """Scripts read the file while the recorder is still open, so each frame goes straight into it."""

    def __init__(self, state_action_file: Path | str, record_images: bool = False) -> None:
        super().__init__()
        self._path, self._record_images = Path(state_action_file), record_images
        self._file: IO[bytes] | None = None

    def record(self, frame: Frame) -> None:
        if self._file is None:  # only now, so that a match that never starts leaves an earlier file alone
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._owned.enter_context(self._path.open("wb"))
        pickles.dump(_kept(frame, self._record_images), self._file)
        self._file.flush()


class VideoRecorder(_FileRecorder):
    def __init__(self, video_file: Path | str) -> None:
        from tournament.replay.video import video_writer  # agents import this module, and must not need ffmpeg

        super().__init__()
        path = self._owned.enter_context(growing_output(Path(video_file)))
        self._write = self._owned.enter_context(video_writer(path))

    def record(self, frame: Frame) -> None:
        actions = [{key: _plain(value) for key, value in action.items()} for action in frame["actions"]]
        self._write(frame | {"actions": actions})


def _plain(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value  # NumPy and torch, with or without gradients


def _as_tensor(values: np.ndarray, requires_grad: bool) -> Any:
    import torch

    return torch.tensor(values, requires_grad=requires_grad)


def load_recording(recording: Path | str) -> Iterator[Any]:
    """Each frame as it was saved, tensors included. Unlike `pickle`, it cannot run code that is in the file."""
    return stored_frames(Path(recording), _as_tensor)
