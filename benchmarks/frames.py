"""Collecting frames, and training on them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from benchmarks.timing import RELEASE, Baselines, Bench, Row, at_two_sizes, bare_engine, compare


def _collect(frames: int, graphics: str, folder: str) -> tuple[object, ...]:
    return (
        "-m",
        "tournament.collect",
        "spotter_trainer",
        "-n",
        frames,
        "--graphics",
        graphics,
        "-o",
        f"{folder}{frames}",
    )


def _collection(bench: Bench, graphics: str) -> Iterator[Row]:
    """The bare engine draws as many frames, and neither labels nor stores them."""
    for run in (bench.ours, bench.released):  # which fills the shader and texture caches
        run(*bare_engine(1, graphics))
    baselines: Baselines = {
        "bare engine": lambda frames: bench.ours(*bare_engine(frames // 4, graphics)),
        "0.1.0's bare engine": lambda frames: bench.released(*bare_engine(frames // 4, graphics)),
        RELEASE: lambda frames: bench.released(*_collect(frames, graphics, "theirs")),
    }
    title = f"collecting {{}} frames in {graphics}"
    yield from at_two_sizes(title, 240, lambda frames: bench.ours(*_collect(frames, graphics, "ours")), baselines)


collection_in_lit, collection_in_fast = partial(_collection, graphics="lit"), partial(_collection, graphics="fast")


def training(bench: Bench) -> Iterator[Row]:
    for frames in (60, 600):
        bench.ours(*_collect(frames, "fast", "frames"))
        command = ("-m", "vision.train", f"frames{frames}", "--epochs", 3, "-o")
        baselines = {
            "paper's network": bench.ours(*command, f"paper{frames}", "--preset", "paper"),
            RELEASE: bench.released(*command, f"theirs{frames}"),
        }
        yield from compare(f"training, 3 epochs of {frames} frames", bench.ours(*command, f"ours{frames}"), baselines)
