"""What a representation holds: linear probes, and the similarity of an anchor to other frames."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.linear_model import RidgeCV
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from data.frames.datasets import Frames
from data.frames.groups import VARIANTS
from data.frames.targets import pose_of
from data.shards import decode_image
from vision.contrastive.views import view

TARGETS = [f"{thing} {what}" for thing in ("puck", "nearest kart", "second kart") for what in ("distance", "direction")]
_MOST_FRAMES, _BATCH = 1200, 64  # of each look
_WATCHED_GROUPS = 32
Encode = Callable[[np.ndarray], np.ndarray]


def _truth(frame: dict[str, Any]) -> np.ndarray:
    position, heading = pose_of(frame)
    offsets = (np.array([frame["puck"][::2], *frame["others"]]) @ [1, 1j] - position) * heading.conjugate()
    nearest = np.array([offsets[0], *sorted(offsets[1:], key=abs)[:2]])
    return np.column_stack([abs(nearest), np.angle(nearest)]).ravel()


def _table(encode: Encode, looks: tuple[Frames, Frames]) -> tuple[np.ndarray, np.ndarray]:
    features: list[np.ndarray] = []
    truths: list[np.ndarray] = []
    for look in looks:
        for batch in look.thinned(_MOST_FRAMES).batches(_BATCH):
            features.append(encode(np.stack([view(decode_image(frame)) for frame in batch])))
            truths += map(_truth, batch)
    return np.concatenate(features), np.array(truths)


def probe(encode: Encode, fitted_on: tuple[Frames, Frames], held_out: tuple[Frames, Frames]) -> dict[str, float]:
    """R² of a ridge regression from the frozen features."""
    model = make_pipeline(StandardScaler(), RidgeCV(np.logspace(0, 5, 11), alpha_per_target=True))
    model.fit(*_table(encode, fitted_on))
    features, truths = _table(encode, held_out)
    return dict(zip(TARGETS, r2_score(truths, model.predict(features), multioutput="raw_values").tolist()))


def similarities(embed: Encode, looks: tuple[Frames, Frames]) -> dict[str, float]:
    """Mean cosines between held-out anchors and each kind of frame."""
    rng, anchors = np.random.default_rng(0), np.arange(0, len(looks[1]), VARIANTS)[:_WATCHED_GROUPS]

    def embeddings(look: int, scenes: np.ndarray) -> np.ndarray:
        return embed(np.stack([view(decode_image(looks[look][scene]), rng) for scene in scenes]))

    anchor = embeddings(1, anchors)
    others = {
        "same frame, augmented": embeddings(1, anchors),
        "same scene, other look": embeddings(0, anchors),
        "same look, puck moved": embeddings(1, anchors + 1),
        "same look, karts moved": embeddings(1, anchors + 2),
        "another scene": np.roll(anchor, 1, 0),
    }
    return {name: float((anchor * other).sum(1).mean()) for name, other in others.items()}


def plot_similarities(history: list[dict[str, float]], title: str, path: Path) -> None:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    axes = figure.subplots()
    for name in history[0]:
        axes.plot([epoch[name] for epoch in history], marker=".", label=name)
    axes.set(title=title, xlabel="Epoch", ylabel="Cosine similarity to the anchor")
    axes.legend()
    figure.savefig(path)
