"""Fit the surrogate's constants to the real engine, and report its errors on play that it was not fitted to."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from data.support import commands
from tournament.surrogate.bodies import CONSTANTS_FILE, Constants, save_constants
from tournament.surrogate.calibration import Trials, record

_MOST_TRIALS = 1500  # of one case, so that driving does not drown the rest
_TYPICAL_ERROR = 0.15  # m; larger ones count less, because pile-ups are chaotic


def fit(trials: Trials) -> Constants:
    start = np.array(Constants())

    def residuals(log_scale: np.ndarray) -> np.ndarray:
        errors = trials.errors(Constants(*start * np.exp(log_scale))).values()
        return np.concatenate([case[:_MOST_TRIALS].ravel().view(float) for case in errors] + [0.3 * log_scale])

    # Contacts make the errors jagged, so the slope is taken over a wide step.
    def slopes(log_scale: np.ndarray) -> np.ndarray:
        nudges = 0.01 * np.eye(len(start))
        here = residuals(log_scale)
        return np.clip(np.transpose([(residuals(log_scale + nudge) - here) / 0.01 for nudge in nudges]), -12, 12)

    best = least_squares(residuals, np.zeros(len(start)), slopes, loss="soft_l1", f_scale=_TYPICAL_ERROR, max_nfev=25)
    return Constants(*(start * np.exp(best.x)).tolist())


def main() -> None:
    parser = commands.parser("tournament.surrogate.fit", __doc__)
    parser.add_argument("--steps", type=commands.number(int, 2000), default=20000, help="engine steps to fit to")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("runs/constants.json"), metavar="FILE", help="for the fit"
    )
    options = parser.parse_args()
    constants = fit(Trials(record(options.steps, seed=0), Constants()))
    save_constants(constants, options.output)
    print("Position error after 0.5 s, in metres\ncase              trials  median  90th percentile")
    for name, errors in Trials(record(options.steps // 2, seed=1), constants).errors(constants).items():
        median, high = np.percentile(abs(errors[:, 0]), [50, 90])
        print(f"{name:17} {len(errors):6} {median:7.2f} {high:7.2f}")
    print(f"To train with it, copy {options.output} over {CONSTANTS_FILE}.")


if __name__ == "__main__":
    commands.run(main)
