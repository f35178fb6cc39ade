"""Intervals, ratings and the stopping rule. Intervals are 95%."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

_Z = 1.959964  # standard deviations that hold 95% of a normal distribution
_ELO = 400 / math.log(10)  # rating points for odds of e to 1
_RATING_PRIOR = 600 / _ELO  # standard deviation; it keeps an unbeaten team's rating finite
_NEWTON_STEPS = 100
_DECISIVE_ODDS = 20


class Estimate(NamedTuple):
    value: float
    low: float | None  # None, with `high`, when one sample is all there is
    high: float | None

    def __format__(self, form: str) -> str:
        """As in f"{estimate:.2f}"."""
        if self.low is None:
            return f"{self.value:{form}}"
        return f"{self.value:{form}} ({self.low:{form}} to {self.high:{form}})"


def _wilson(count: int, total: int) -> tuple[float, float]:
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def share(count: int, total: int) -> Estimate:
    """Wilson's interval."""
    return Estimate(count / total, *_wilson(count, total))


def goal_rate(goals: np.ndarray, matches: np.ndarray, exposure: np.ndarray, most: float = math.inf) -> Estimate | None:
    """Goals for each unit of `exposure`, such as matches or time, with Student's interval for a ratio.

    Each row is one start, since the two matches on a start are not independent. The rate cannot exceed `most`.
    """
    from scipy.special import stdtrit  # SciPy would slow the start of every worker

    starts, total = len(goals), exposure.sum()
    if not total:
        return None
    rate = float(goals.sum() / total)
    if starts == 1:
        return Estimate(rate, None, None)
    standard_error = np.std(goals - rate * exposure, ddof=1) * math.sqrt(starts) / total
    # A few starts that all went alike show no spread, yet a share of the untried ones could differ by a goal a match.
    untried_share = _wilson(0, starts)[1]
    reach = float(max(stdtrit(starts - 1, 0.975) * standard_error, untried_share * matches.sum() / total))
    return Estimate(rate, max(0.0, rate - reach), min(float(most), rate + reach))


def ratings(points: np.ndarray) -> list[Estimate]:
    """Bradley-Terry ratings in Elo points about their mean. `points[i, j]` is what i took from j; a draw is 0.5."""
    games, count = points + points.T, len(points)
    strength = np.zeros(count)
    for _ in range(_NEWTON_STEPS):
        win_chance = 1 / (1 + np.exp(strength - strength[:, None]))
        weights = games * win_chance * (1 - win_chance)
        curvature = np.diag(weights.sum(1) + _RATING_PRIOR**-2) - weights
        slope = (points - games * win_chance).sum(1) - strength / _RATING_PRIOR**2
        step = np.linalg.solve(curvature, slope)
        strength += step / max(1, abs(step).max())  # a long step could overshoot
    centring = np.eye(count) - 1 / count
    reaches = _Z * _ELO * np.sqrt(np.diag(centring @ np.linalg.inv(curvature) @ centring))
    values = (_ELO * strength).tolist()
    return [Estimate(value, value - reach, value + reach) for value, reach in zip(values, reaches.tolist())]


def is_significant(ahead: int, behind: int) -> bool:
    """Whether so uneven a count rules out a fair coin. It errs at most 5% of the time, however often it is asked."""
    # The evidence for an unknown bias against none is a martingale, so Ville's inequality applies.
    log_beta = math.lgamma(ahead + 1) + math.lgamma(behind + 1) - math.lgamma(ahead + behind + 2)
    return log_beta + (ahead + behind) * math.log(2) >= math.log(_DECISIVE_ODDS)


def cosine_similarity(styles: np.ndarray) -> np.ndarray:
    """Between rows, with each column centred and scaled so that no statistic outweighs the rest.

    NaN stands for what is unknown, and two rows are compared on the columns that both have.
    """
    known = np.ma.masked_invalid(styles)
    scaled = ((known - known.mean(0)) / (known.std(0) + 1e-9)).filled(0)
    lengths = np.sqrt(scaled**2 @ ~np.isnan(styles).T)  # [i, j] is the length of row i over the columns that j has
    similarity = scaled @ scaled.T / (lengths * lengths.T + 1e-9)
    np.fill_diagonal(similarity, 1)
    return similarity
