"""Score a detector, or the network in your own agent. Frames that it was trained or validated on are left out."""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PIL import Image

from data.frames.datasets import Episode, index_episodes
from data.frames.splits import unspent
from data.storage.files import atomic_path, write_json
from data.storage.outputs import check_outputs
from data.support import commands
from data.support.errors import UserError
from vision.evaluation.degradations import DEGRADATIONS
from vision.options import add_agent_options, add_data_options, read_episodes

if TYPE_CHECKING:  # torch is loaded only after parsing, so that --help is quick
    from vision.evaluation.measuring import Detect

_VERSION = 1
_PICTURES = ("worst.png", "curves.png", "hd-worst.png", "hd-curves.png")
_RUN_FILES = ("detector.npz", "checkpoint.pt", "settings.json")
_HD_FOLDER, _HD_SEED = Path("runs/hd_frames"), 9000


class _Candidate(NamedTuple):
    detect: Detect
    spent: Mapping[str, int]
    calibration: Sequence[float] = (1.0, 1.0)


def _parse() -> argparse.Namespace:
    parser = commands.parser("vision.evaluate", __doc__)
    add_data_options(parser)
    add_agent_options(parser, "score this agent's own network")
    add = parser.add_argument
    add("--model", type=Path, metavar="RUN", help="default: the shipped detector")
    add("--json", type=Path, metavar="FILE", help="save the figures")
    add("-o", "--output", type=Path, default=Path("runs/evaluation"), metavar="DIR", help="for the pictures")
    add("--degrade", choices=DEGRADATIONS, help="first scale the frames to 128x96, or compress them")
    add(
        "--hd_frames",
        type=commands.number(int, 0, 10**6),
        metavar="N",
        help=f"also score it on N frames in the grader's graphics, kept in {_HD_FOLDER}; default: 400 with --agent",
    )
    options = parser.parse_args()
    if options.agent and options.model:
        parser.error("give --agent or --model, not both")
    if options.hd_frames is None:
        options.hd_frames = 400 if options.agent else 0
    return options


def _candidate(options: argparse.Namespace) -> _Candidate:
    from vision.detector import Detector
    from vision.own.package import load_network
    from vision.own.trainee import OwnDetector

    if options.agent:
        own = OwnDetector(load_network(options.agent, options.network))
        return _Candidate(own, own.spent)
    detector = Detector(options.model)
    return _Candidate(detector, detector.metadata.spent, detector.metadata.calibration)


def _score(candidate: _Candidate, episodes: list[Episode], options: argparse.Namespace, prefix: str) -> dict[str, Any]:
    from vision.evaluation import pictures
    from vision.evaluation.metrics import Evaluation

    def detect(images: np.ndarray) -> Any:
        if options.degrade:
            images = np.stack([np.asarray(DEGRADATIONS[options.degrade](Image.fromarray(image))) for image in images])
        return candidate.detect(images)

    frames = unspent(episodes, candidate.spent)
    if not len(frames):
        raise UserError("The model learned from all of these frames. Give it all its data, or frames of a new --seed.")
    if left_out := sum(len(episode.offsets) for episode in episodes) - len(frames):
        print(f"Leaving out {left_out} frames that the model was trained or validated on.")
    evaluation = Evaluation(detect, frames, candidate.calibration, commands.progress)
    with atomic_path(options.output / f"{prefix}worst.png") as path:
        pictures.worst_frames(evaluation, frames).save(path)
    with atomic_path(options.output / f"{prefix}curves.png") as path:
        pictures.save_curves(evaluation, path)
    return evaluation.report()


def _collect_hd(frames: int) -> Path:
    """This package cannot import the game, which lies in a layer above it, so it runs the collector's command."""
    folder = _HD_FOLDER / str(frames)
    print(
        f"\nThe grader draws in `hd`. Getting {frames} such frames, which are slow to draw without a GPU.", flush=True
    )
    flags = ["-n", str(frames), "-o", str(folder), "--graphics", "hd", "--seed", str(_HD_SEED)]
    if subprocess.run([sys.executable, "-m", "tournament.collect", "spotter_trainer", *flags]).returncode:
        raise UserError("The frames in `hd` could not be collected. `--hd_frames 0` does without them.")
    return folder


def _line(figures: dict[str, Any]) -> str:
    return "  ".join(f"{name} {value:.5g}" if value is not None else f"{name} -" for name, value in figures.items())


def _print(report: dict[str, Any]) -> None:
    for name, value in report.items():
        if isinstance(value, dict):
            print(name, *(f"  {row:12} {_line(figures)}" for row, figures in value.items()), sep="\n")
        else:
            print(_line({name: value}))


def _headline(report: dict[str, Any]) -> str:
    figures = {name: report[name] for name in ("frames", "roc_auc", "found", "median_px", "mae_px")}
    return _line(figures | {"false_alarms": report["false_alarms"]["all"]["rate"]})


def main() -> None:
    options = _parse()
    run_files = [options.model, *(options.model / name for name in _RUN_FILES)] if options.model else []
    inputs = [*options.data, options.agent, *filter(Path.is_file, run_files)]  # a report may be kept in its run
    check_outputs([options.json, *(options.output / name for name in _PICTURES)], inputs)
    candidate = _candidate(options)
    options.output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=options.output) as cache:
        report = _score(candidate, read_episodes(options, Path(cache)), options, prefix="")
        _print(report)
        if options.hd_frames:
            episodes = index_episodes([_collect_hd(options.hd_frames)], Path(cache))
            report["hd"] = _score(candidate, episodes, options, prefix="hd-")
            print(f"On your frames:  {_headline(report)}\nIn hd:           {_headline(report['hd'])}")
    if options.json:
        write_json(options.json, {"version": _VERSION, **report})
    print(f"The curves and the worst frames are in {options.output}.")


if __name__ == "__main__":
    commands.run(main)
