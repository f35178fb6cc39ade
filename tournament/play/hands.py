"""What runs in the gesture reader's process. Frames are read and dropped; nothing is written unless it is asked for."""

from __future__ import annotations

import io
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from PIL import Image

from data.support.errors import UserError
from tournament.play.messages import Answer, ForHands, HandCommand, Learn, Look
from vision.gestures import Reader
from vision.gestures.default import DefaultReader
from vision.gestures.personal import Lesson, PersonalReader, saved_path

_MOST_PIXELS = 1920 * 1080


class _Cancelled(Exception):
    pass


def _decode(jpeg: bytes) -> np.ndarray:
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise ValueError(f"it has {image.width} by {image.height} pixels")
            return np.asarray(image.convert("RGB"))
    except (OSError, ValueError, Image.DecompressionBombError):
        raise UserError(f"A webcam frame was ignored: it is not a JPEG of up to {_MOST_PIXELS:,} pixels.") from None


class Hands:
    def __init__(self) -> None:
        self._reader: Reader | None = None
        self._personal: PersonalReader | None = None
        self._lesson: Lesson | None = None
        self._trainer = ThreadPoolExecutor(1)
        self._training: Future[PersonalReader] | None = None
        self._trained = 0.0

    def answer(self, message: ForHands) -> Answer:
        try:
            answer = self._handle(message) or Answer()
        except (UserError, OSError) as error:
            answer = Answer(notice=str(error))
        kind = "personal" if self._reader is self._personal else "default"
        return answer._replace(
            reader=kind if self._reader else None,
            has_personal=self._personal is not None,
            trained=self._trained if self._training else None,
        )

    def _handle(self, message: ForHands) -> Answer | None:
        if isinstance(message, Look):
            return Answer(self._reader.read(_decode(message.jpeg)) if self._reader else None)
        if isinstance(message, Learn):
            return self._learn(message)
        return {
            HandCommand.OPEN: self._open,
            HandCommand.NEW_LESSON: self._drop_lesson,
            HandCommand.TRAIN: self._train,
            HandCommand.ASK_PROGRESS: self._finish_training,
            HandCommand.USE_DEFAULT: self._use_default,
            HandCommand.USE_PERSONAL: self._use_personal,
            HandCommand.KEEP: self._keep,
        }[message]()

    def _open(self) -> Answer:
        """Someone who has kept a reader of their own hand starts with it."""
        self._drop_lesson()
        notice = ""
        if self._personal is None and saved_path().exists():
            try:
                self._reader = self._personal = PersonalReader.load(saved_path())
            except UserError as error:
                notice = f"Your kept hand cannot be used: {error}"
        if self._reader is None:
            self._use_default()
        return Answer(notice=notice)

    def _use_default(self) -> None:
        self._reader = DefaultReader()

    def _use_personal(self) -> None:
        self._reader = self._trained_reader()

    def _trained_reader(self) -> PersonalReader:
        if self._personal is None:
            raise UserError("Train it on your hand first.")
        return self._personal

    def _keep(self) -> Answer:
        path = saved_path()
        self._trained_reader().save(path)
        return Answer(notice=f"Kept the network's weights, and no pictures, in {path}.")

    def _drop_lesson(self) -> None:
        self._lesson = self._training = None

    def _learn(self, message: Learn) -> Answer:
        if self._training:
            raise UserError("The lesson is over, and the network is being trained.")
        lesson = self._lesson = self._lesson or Lesson()
        sees_hand = lesson.add(_decode(message.jpeg), message.gesture)
        return Answer(sees_hand=sees_hand, learned=lesson.counts()[message.gesture] / lesson.ENOUGH)

    def _train(self) -> None:
        lesson = self._lesson

        def progress(share: float) -> None:
            if self._lesson is not lesson:
                raise _Cancelled
            self._trained = share

        if lesson is None or self._training:
            raise UserError("Show the camera each gesture first.")
        self._trained, self._training = 0.0, self._trainer.submit(lesson.train, progress=progress)

    def _finish_training(self) -> Answer | None:
        if not (self._training and self._training.done()):
            return None
        training = self._training
        self._drop_lesson()
        self._reader = self._personal = training.result()
        return Answer(notice="It now reads your hand. Try each sign.")
