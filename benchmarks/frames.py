"""Collecting frames, training on them, and reading recordings."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Bench, Row, call_milliseconds
from data.recordings import read_recording


def _collect(bench: Bench, frames: int, graphics: str) -> float:
    flags = ("-n", frames, "--graphics", graphics, "-o", f"{graphics}-{frames}")
    return bench.python("-m", "tournament.collect", "spotter_trainer", *flags)


def collection(bench: Bench) -> Iterator[Row]:
    """The bare engine draws as many frames, and neither labels nor stores them."""
    for graphics in ("fast", "lit"):
        for frames in (240, 2400):
            ours, theirs = _collect(bench, frames, graphics), bench.engine(frames // 4, graphics)
            yield Row(f"collecting {frames} frames in {graphics}", "s", ours, "bare engine", theirs)


def training(bench: Bench) -> Iterator[Row]:
    for frames in (60, 600):
        _collect(bench, frames, "fast")
        ours, theirs = (
            bench.python(
                "-m", "vision.train", f"fast-{frames}", "--epochs", 3, "--preset", name, "-o", f"{name}{frames}"
            )
            for name in ("swift", "paper")
        )
        yield Row(f"training, 3 epochs of {frames} frames", "s", ours, "paper's network", theirs)


def _read_safely(path: Path) -> None:
    deque(read_recording(path), 0)


def _read_as_the_course_does(path: Path) -> None:
    with path.open("rb") as file:
        while file.peek(1):
            pickle.load(file)


def loading(bench: Bench) -> Iterator[Row]:
    for title, small, flags in (("states", 120, ()), ("images", 20, ("--record_images", "--graphics", "fast"))):
        for steps in (small, 10 * small):
            bench.ours("AI", "AI", "-f", steps, "-s", "match.pkl", *flags)
            ours, theirs = (
                call_milliseconds(partial(read, bench.folder / "match.pkl"), 1)
                for read in (_read_safely, _read_as_the_course_does)
            )
            yield Row(f"loading {steps} steps of {title}", "ms", ours, "unsafe pickle", theirs)
