"""Collecting frames, and training on them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from benchmarks.timing import RELEASE, Baselines, Bench, Row, at_two_sizes, bare_engine, compare
from data.storage.files import read_json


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
    """Each release with its own defaults, and then its error on the frames that it held back."""
    for frames in (240, 2400):
        data = f"frames{frames}"
        bench.ours("-m", "tournament.collect", "zamboni", "spotter_trainer", "-n", frames // 2, "-o", data)
        costs, errors = [], []
        for name, run in ((f"ours{frames}", bench.ours), (f"theirs{frames}", bench.released)):
            costs.append(run("-m", "vision.train", data, "-o", name))
            scored = run("-m", "vision.evaluate", data, "--model", name, "--json", f"{name}.json")
            errors.append(scored and read_json(bench.folder / f"{name}.json")["mae_px"])
        assert costs[0] and errors[0]
        yield from compare(f"training on {frames} frames", costs[0], {RELEASE: costs[1]})
        yield Row("  its mean error", "px", errors[0], RELEASE, errors[1])
