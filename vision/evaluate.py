"""Score a detector. Frames that it was trained or validated on are left out."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PIL import Image

from data.frames.datasets import index_episodes
from data.frames.splits import unspent
from data.storage.files import write_json
from data.support import commands
from data.support.errors import UserError
from vision.evaluation.degradations import DEGRADATIONS


def _line(figures: dict[str, Any]) -> str:
    return "  ".join(f"{name} {value:.5g}" if value is not None else f"{name} -" for name, value in figures.items())


def _print(report: dict[str, Any]) -> None:
    for name, value in report.items():
        if isinstance(value, dict):
            print(name, *(f"  {row:12} {_line(figures)}" for row, figures in value.items()), sep="\n")
        else:
            print(_line({name: value}))


def main() -> None:
    parser = commands.parser("vision.evaluate", __doc__)
    parser.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="collector folders, or recordings with images"
    )
    parser.add_argument("--model", type=Path, metavar="RUN", help="default: the shipped detector")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save the figures")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/evaluation"), metavar="DIR", help="for the pictures"
    )
    parser.add_argument("--degrade", choices=DEGRADATIONS, help="first scale the frames to 128x96, or compress them")
    options = parser.parse_args()
    from vision.detector import Detector
    from vision.evaluation import pictures  # after parsing, so that --help does not load torch
    from vision.evaluation.metrics import Evaluation

    detector = Detector(options.model)

    def detect(images: np.ndarray) -> Any:
        if options.degrade:
            images = np.stack([np.asarray(DEGRADATIONS[options.degrade](Image.fromarray(image))) for image in images])
        return detector(images)

    options.output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=options.output) as cache:
        episodes = index_episodes(options.data, Path(cache))
        frames = unspent(episodes, detector.about["spent"])
        if not len(frames):
            raise UserError(
                "The model learned from all of these frames. Give it all its data, or frames of a new --seed."
            )
        if left_out := sum(len(episode.offsets) for episode in episodes) - len(frames):
            print(f"Leaving out {left_out} frames that the model was trained or validated on.")
        evaluation = Evaluation(detect, frames, detector.about["calibration"])
        pictures.worst_frames(evaluation, frames).save(options.output / "worst.png")
    pictures.save_curves(evaluation, options.output / "curves.png")
    report = evaluation.report()
    if options.json:
        write_json(options.json, report)
    _print(report)
    print(f"The curves and the worst frames are in {options.output}.")


if __name__ == "__main__":
    commands.run(main)
