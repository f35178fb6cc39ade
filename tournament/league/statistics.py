"""Intervals, ratings and the stopping rule. Intervals are 95%."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

_Z = 1.959964
_ELO = 400 / math.log(10)
_RATING_PRIOR = 600 / _ELO  # standard deviation; it keeps an unbeaten team's rating finite
_RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def share(count: int, total: int) -> Estimate:
    """Wilson's interval."""
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return Estimate(count / total, max(0.0, centre - reach), min(1.0, centre + reach))


def ratio(tops: np.ndarray, bottoms: np.ndarray) -> Estimate | None:
    """The ratio of two sums, with a bootstrap over the rows."""
    if not bottoms.sum():
        return None
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(tops), size=len(tops)) for _ in range(_RESAMPLES))
    low, high = np.percentile([tops[rows].sum() / max(bottoms[rows].sum(), 1) for rows in draws], [2.5, 97.5])
    return Estimate(float(tops.sum() / bottoms.sum()), float(low), float(high))


def ratings(points: np.ndarray) -> list[Estimate]:
    """Bradley-Terry ratings in Elo points about their mean. `points[i, j]` is what i took from j; a draw is 0.5."""
    games, count = points + points.T, len(points)
    strength = np.zeros(count)
    for _ in range(100):  # Newton's method
        chance = 1 / (1 + np.exp(strength - strength[:, None]))
        weights = games * chance * (1 - chance)
        curvature = np.diag(weights.sum(1) + _RATING_PRIOR**-2) - weights
        step = np.linalg.solve(curvature, (points - games * chance).sum(1) - strength / _RATING_PRIOR**2)
        strength += step / max(1, abs(step).max())
    centring = np.eye(count) - 1 / count
    reaches = _Z * _ELO * np.sqrt(np.diag(centring @ np.linalg.inv(curvature) @ centring))
    return [
        Estimate(value, value - reach, value + reach)
        for value, reach in zip((_ELO * strength).tolist(), reaches.tolist())
    ]


def is_significant(ahead: int, behind: int) -> bool:
    """Whether so uneven a count rules out a fair coin. It errs at most 5% of the time, however often it is asked."""
    # The evidence for an unknown bias against none is a martingale, so Ville's inequality applies.
    log_beta = math.lgamma(ahead + 1) + math.lgamma(behind + 1) - math.lgamma(ahead + behind + 2)
    return log_beta + (ahead + behind) * math.log(2) >= math.log(20)


def cosine_similarity(styles: np.ndarray) -> np.ndarray:
    """Between rows, with each column centred and scaled so that no statistic outweighs the rest."""
    scaled = (styles - styles.mean(0)) / (styles.std(0) + 1e-9)
    directions = scaled / (np.linalg.norm(scaled, axis=1, keepdims=True) + 1e-9)
    similarity = directions @ directions.T
    np.fill_diagonal(similarity, 1)
    return similarity
