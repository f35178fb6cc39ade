"""Fit the simulated camera's misses, noise and false alarms to a real detector, on frames it did not learn from."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import minimize

from agents.sight.simulated import MODEL_FILE, MODEL_VERSION, DetectorModel
from data.camera import FOCAL_PIXELS
from data.frames.datasets import index_episodes
from data.frames.splits import unspent
from data.storage.files import write_json
from data.support import commands

if TYPE_CHECKING:
    from vision.evaluation.metrics import Evaluation


def fit(evaluation: Evaluation) -> DetectorModel:
    found, distance = evaluation.detections.found, evaluation.distance
    shown = evaluation.pixels > 0
    hits = shown & found
    errors = evaluation.ice_error[hits] / distance[hits]  # as shares of the range
    side_error = float(FOCAL_PIXELS * np.percentile(abs(errors.imag), 68.27))
    false_alarm_rate = (found[evaluation.absent].sum() + 1) / (evaluation.absent.sum() + 1)

    def model(logs: np.ndarray) -> DetectorModel:
        miss_rate, half_range, range_error, growth = np.exp(logs).tolist()
        return DetectorModel(miss_rate, half_range, range_error, growth, side_error, float(false_alarm_rate))

    def surprise(logs: np.ndarray) -> float:
        guess = model(logs)
        chance = np.clip(guess.chance_of_finding(distance[shown]), 1e-4, 1 - 1e-4)
        spread = guess.range_error + guess.range_error_growth * distance[hits]
        heavy_tailed = np.log(spread) + 3 * np.log1p((errors.real / spread) ** 2 / 5)  # Student's t, 5 degrees
        return heavy_tailed.sum() - np.log(np.where(found[shown], chance, 1 - chance)).sum()

    return model(minimize(surprise, np.log([0.02, 60, 0.01, 0.0005]), method="Nelder-Mead").x)


def main() -> None:
    parser = commands.parser("tournament.selfplay.fit_camera", __doc__)
    parser.add_argument(
        "data", nargs="+", type=Path, metavar="DATA", help="collector folders, or recordings with images"
    )
    parser.add_argument("--model", type=Path, metavar="RUN", help="default: the shipped detector")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/simulated.json"), metavar="FILE", help="for the fit"
    )
    options = parser.parse_args()
    from vision.detector import Detector  # after parsing, so that --help does not load torch
    from vision.evaluation.metrics import Evaluation

    detector = Detector(options.model)
    with TemporaryDirectory() as cache:
        fitted = fit(Evaluation(detector, unspent(index_episodes(options.data, Path(cache)), detector.metadata.spent)))
    write_json(
        options.output, {"version": MODEL_VERSION} | {name: round(value, 5) for name, value in fitted._asdict().items()}
    )
    print(f"{fitted}\nTo train with it, copy {options.output} over {MODEL_FILE}.")


if __name__ == "__main__":
    commands.run(main)
