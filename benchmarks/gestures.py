"""Times the gesture readers on drawn frames of 640 by 480 pixels, and a whole lesson."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from vision.gestures import CLASSES, Gesture
from vision.gestures.default import DefaultReader
from vision.gestures.drawn import draw_hand
from vision.gestures.personal import PRETRAINED, Lesson, PersonalReader

FRAMES = 100


@contextmanager
def timed(title: str, repeats: int = 1) -> Iterator[None]:
    clock, processor = time.perf_counter(), time.process_time()
    yield
    clock, processor = time.perf_counter() - clock, time.process_time() - processor
    print(f"{title}: {1000 * clock / repeats:.1f} ms, and {1000 * processor / repeats:.1f} ms of CPU", flush=True)


def main() -> None:
    hand = draw_hand(Gesture.TWO)
    cases = {"a followed hand": (hand, True), "a new hand": (hand, False), "no hand": (np.zeros_like(hand), False)}
    for reader in (DefaultReader(), PersonalReader.load(PRETRAINED)):
        for case, (frame, follow) in cases.items():
            with timed(f"{type(reader).__name__}, {case}", FRAMES):
                for _ in range(FRAMES):
                    if not follow:
                        reader.forget()
                    reader.read(frame)

    lesson = Lesson()
    for gesture in CLASSES:
        for seed in range(Lesson.FEWEST):  # training takes the same number of steps, however many frames there are
            lesson.add(draw_hand(gesture, seed), gesture)
    with timed("training on a lesson"):
        lesson.train()


if __name__ == "__main__":
    main()
