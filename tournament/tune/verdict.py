"""How the winner of a search did beside the present values, on starts that had no part in choosing it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tournament.league.standings import FULL_MATCH_STEPS
from tournament.league.statistics import Estimate, goal_rate
from tournament.tune.declarations import Values
from tournament.tune.matches import Score

_VERSION = 1
_SHIFT = 1000.0  # goals per 1,200 steps; `goal_rate` keeps its interval above 0, and a difference may lie below


class Verdict(NamedTuple):
    winner: Values
    before: Sequence[Score]  # with the present values, one for each start
    after: Sequence[Score]
    steps: int  # of a match
    conceded_weight: float

    def _rate(self, goals: Sequence[float], shift: float = 0.0) -> Estimate:
        matches = np.full(len(goals), 2)
        exposure = matches * self.steps / FULL_MATCH_STEPS
        rate = goal_rate(np.array(goals) + shift * exposure, matches, exposure)
        assert rate is not None and rate.low is not None and rate.high is not None, "there are at least two starts"
        return Estimate(rate.value - shift, rate.low - shift, rate.high - shift)

    def rates(self, scores: Sequence[Score]) -> tuple[Estimate, Estimate]:
        """Goals scored and conceded per 1,200 steps."""
        return self._rate([score.scored for score in scores]), self._rate([score.conceded for score in scores])

    def _gains(self) -> list[float]:
        pairs = zip(self.before, self.after)
        return [new.scored - old.scored - self.conceded_weight * (new.conceded - old.conceded) for old, new in pairs]

    @property
    def gain(self) -> Estimate:
        """Per 1,200 steps, from the difference on each start."""
        return self._rate(self._gains(), _SHIFT)

    @property
    def fault(self) -> str:
        return max(score.fault for score in self.after)

    @property
    def did_better(self) -> bool:
        return not self.fault and sum(self._gains()) > 0

    @property
    def is_confirmed(self) -> bool:
        return self.did_better and (self.gain.low or 0) > 0

    def to_json(self) -> dict[str, Any]:
        figures = {
            name: dict(zip(("scored", "conceded"), (rate._asdict() for rate in self.rates(scores))))
            for name, scores in (("present", self.before), ("winner", self.after))
        }
        outcome = {"gain": self.gain._asdict(), "confirmed": self.is_confirmed, "fault": self.fault}
        return {"version": _VERSION, "values": dict(self.winner), "matches": 2 * len(self.after), **figures, **outcome}
