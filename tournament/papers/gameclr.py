"""Linear probes of each encoder, and whether starting from it helps a detector that has few labels."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from data.storage.files import read_json
from tournament.papers.lab import Lab, Row

_KINDS = ("zamboni", "spotter_trainer")
_COLUMNS = {"untrained": "Untrained", "simclr": "SimCLR", "gameclr": "GameCLR"}


def _mean(values: list[float]) -> str:
    """With the half-width of Student's 95% interval over the seeds."""
    from scipy import stats

    if len(values) < 2:
        return f"{values[0]:.3f}"
    return f"{np.mean(values):.3f} ± {stats.sem(values) * stats.t.ppf(0.975, len(values) - 1):.3f}"


def table(lab: Lab) -> list[Row]:
    size = lab.size
    groups = lab.collect(["groups"], size.group_frames, "lit", "groups")
    labelled = lab.collect(_KINDS, size.labelled_frames, "fast", "labelled")
    tests = {look: lab.collect(_KINDS, size.test_frames, look, f"test-{look}", seed=1000) for look in ("fast", "hd")}
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seed in range(size.pretrain_seeds):
        starts: dict[str, tuple[object, ...]] = {"untrained": ()}
        for method in ("simclr", "gameclr"):
            flags = ("--method", method, "--epochs", size.pretrain_epochs, "--seed", seed)
            encoder = lab.run("vision.pretrain", groups, *flags, output=f"{method}-{seed}")
            starts[method], probes = ("--start_from", encoder), read_json(encoder / "probes.json")
            for target, score in probes["trained"].items():
                figures[f"R², {target}"][method].append(score)
        for target, score in probes["untrained"].items():  # a seed gives both methods the same first weights
            figures[f"R², {target}"]["untrained"].append(score)
        for method, start in starts.items():
            schedule = ("--epochs", size.label_epochs, "--seed", seed)
            model = lab.run("vision.train", labelled, *start, *schedule, output=f"detector-{method}-{seed}")
            for look, frames in tests.items():
                report = lab.evaluate(frames, model)
                for key, name in (("roc_auc", "ROC-AUC"), ("mae_px", "error (px)")):
                    figures[f"Detector in {look}, {name}"][method].append(
                        np.nan if report[key] is None else report[key]
                    )
    return [
        {"Figure": name, **{heading: _mean(values[method]) for method, heading in _COLUMNS.items()}}
        for name, values in figures.items()
    ]
